import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { builtFile, NATIVE_HOOK, PACKAGE_ROOT } from "../common/package.ts";

const STAMP = builtFile("hook.stamp");
const BUILD_FILES = ["package.json", "hook/libc.json", "scripts/build-hook.ts", "scripts/link.sh"];

/** The compiler's arguments for each way to build the hook, fastest binary first. The static one needs `libc.a`. */
const PORTABLE_BUILD = ["hook/main.ts"];
const STATIC_BUILD = ["hook/main-linux.ts", "--ffi", "hook/libc.json", "--static"];
const BUILDS = process.platform === "linux" ? [STATIC_BUILD, PORTABLE_BUILD] : [PORTABLE_BUILD];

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

/** Returns what went wrong, if anything did. */
function compile(build: string[]): string | undefined {
  const linker = process.platform === "linux" ? { SCRIPTC_LINKER: join(PACKAGE_ROOT, "scripts", "link.sh") } : {};
  const compiler = join(PACKAGE_ROOT, "node_modules", "scriptc", "launcher.mjs");
  const { status, stderr, error } = spawnSync(
    process.execPath,
    [compiler, "build", ...build, "--strip", "--no-keep-llvm", "--out", NATIVE_HOOK],
    { cwd: PACKAGE_ROOT, env: { ...linker, ...process.env }, encoding: "utf8" },
  );
  return status === 0 ? undefined : (error?.message ?? stderr);
}

export function buildHook(): void {
  const digest = digestOfInputs();
  if (existsSync(NATIVE_HOOK) && existsSync(STAMP) && readFileSync(STAMP, "utf8") === digest) return;

  // A binary from older sources must not outlive a failed build.
  rmSync(NATIVE_HOOK, { force: true });
  mkdirSync(dirname(NATIVE_HOOK), { recursive: true });
  for (const build of BUILDS) {
    const problem = compile(build);
    if (problem === undefined) return writeFileSync(STAMP, digest);
    console.error(`Could not compile ${build.join(" ")}:\n${problem}`);
  }
  console.error("The native hook could not be built. The hook will run on Node, which is slower.");
}
