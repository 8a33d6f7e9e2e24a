import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { builtFile, NATIVE_HOOK, PACKAGE_ROOT } from "../common/package.ts";

const STAMP = builtFile("hook.stamp");
const BUILD_FILES = ["package.json", "hook/libc.json", "scripts/build-hook.ts", "scripts/link.sh"];

/** The compiler's arguments for each way to build the hook, fastest binary first. The static one needs `libc.a`. */
export const PORTABLE_BUILD = ["hook/main.ts"];
export const LINUX_BUILD = ["hook/main-linux.ts", "--ffi", "hook/libc.json"];
const BUILDS = process.platform === "linux" ? [[...LINUX_BUILD, "--static"], PORTABLE_BUILD] : [PORTABLE_BUILD];

/** Of the compiler's version and every file that goes into the hook. */
function digestOfInputs(): string {
  const { metafile } = buildSync({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: BUILDS.map(([entry = ""]) => entry),
    outdir: builtFile(""),
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
  });
  const digest = createHash("sha256");
  for (const path of [...BUILD_FILES, ...Object.keys(metafile.inputs).sort()]) {
    digest.update(path).update(readFileSync(join(PACKAGE_ROOT, path)));
  }
  return digest.digest("hex");
}

/** For this machine. On Linux gcc links it, so that no clang is needed. */
const OWN_TARGET = process.platform === "linux" ? { SCRIPTC_LINKER: join(PACKAGE_ROOT, "scripts", "link.sh") } : {};

/** `target` has the compiler's variables for another machine. Returns what went wrong, if anything did. */
export function compile(build: string[], output: string, target: NodeJS.ProcessEnv = OWN_TARGET): string | undefined {
  mkdirSync(dirname(output), { recursive: true });
  const compiler = join(PACKAGE_ROOT, "node_modules", "scriptc", "launcher.mjs");
  const { status, stderr, error } = spawnSync(
    process.execPath,
    [compiler, "build", ...build, "--strip", "--no-keep-llvm", "--out", output],
    { cwd: PACKAGE_ROOT, env: { ...target, ...process.env }, encoding: "utf8" },
  );
  return status === 0 ? undefined : (error?.message ?? stderr);
}

export function buildHook(): void {
  const digest = digestOfInputs();
  if (existsSync(NATIVE_HOOK) && existsSync(STAMP) && readFileSync(STAMP, "utf8") === digest) return;

  // No binary from older sources may outlive this build, whichever machine it is for.
  rmSync(builtFile("native"), { recursive: true, force: true });
  for (const build of BUILDS) {
    const problem = compile(build, NATIVE_HOOK);
    if (problem === undefined) return writeFileSync(STAMP, digest);
    console.error(`Could not compile ${build.join(" ")}:\n${problem}`);
  }
  console.error("The native hook could not be built. The hook will run on Node, which is slower.");
}
