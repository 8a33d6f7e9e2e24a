// Adds the hooks of the other platforms to a finished build, for a release. It needs zig 0.15 on the PATH.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { builtFile, NATIVE_HOOK, PACKAGE_ROOT } from "../common/package.ts";
import { compile, LINUX_BUILD, PORTABLE_BUILD } from "./build-hook.ts";

/** By Node's name for the platform. zig can't link glibc statically, so a Linux hook from it needs glibc 2.36. */
const TARGETS = {
  "darwin-arm64": { triple: "aarch64-macos", runtime: "darwin-arm64", build: PORTABLE_BUILD },
  "darwin-x64": { triple: "x86_64-macos", runtime: "darwin-x64", build: PORTABLE_BUILD },
  "linux-arm64": { triple: "aarch64-linux-gnu.2.36", runtime: "linux-arm64-gnu", build: LINUX_BUILD },
  "linux-x64": { triple: "x86_64-linux-gnu.2.36", runtime: "linux-x64-gnu", build: LINUX_BUILD },
};

/** The compiler's runtime for each platform is large, so only a release installs them. */
const RUNTIMES = join(PACKAGE_ROOT, "node_modules/.cache/runtimes");

function compileOrFail(...given: Parameters<typeof compile>): void {
  const problem = compile(...given);
  if (problem !== undefined) throw new Error(`${given[1]} could not be built:\n${problem}`);
}

if (!existsSync(NATIVE_HOOK)) throw new Error("This machine's own hook was not built. See `npm run build`.");
const { scriptc: version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).devDependencies;
const others = Object.entries(TARGETS).filter(([platform]) => platform !== `${process.platform}-${process.arch}`);
const packages = others.map(([, { runtime }]) => `@scriptc/runtime-${runtime}@${version}`);
execFileSync("npm", ["install", "--prefix", RUNTIMES, "--ignore-scripts", "--silent", ...packages], {
  stdio: "inherit",
});

for (const [platform, { triple, runtime, build }] of others) {
  const pack = join(RUNTIMES, "node_modules/@scriptc", `runtime-${runtime}`);
  compileOrFail(build, builtFile(`native/${platform}/receipts-hook`), {
    SCRIPTC_TARGET: triple,
    SCRIPTC_RUNTIME_PACK: pack,
  });
}
// The source of the macOS hooks, compiled for this machine, so that the tests can run it. It is not packed.
compileOrFail(PORTABLE_BUILD, builtFile("native/portable/receipts-hook"));
