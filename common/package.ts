import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const load = createRequire(import.meta.url);

export const PACKAGE_ROOT: string = dirname(load.resolve("tool-receipts/package.json"));
export const { version: VERSION }: { version: string } = load("tool-receipts/package.json");

/** A file that the build writes. A script has one only if `scripts/build-programs.ts` lists it. */
export function builtFile(path: string): string {
  return join(PACKAGE_ROOT, "dist", path);
}

/** The script behind the `receipts` command. */
export const CLI_PATH: string = builtFile("cli/main.js");
/** The hook as a script for Node, and compiled for this machine. That one is absent where none could be built. */
export const NODE_HOOK: string = builtFile("hook/main.js");
export const NATIVE_HOOK: string = builtFile(`native/${process.platform}-${process.arch}/receipts-hook`);
