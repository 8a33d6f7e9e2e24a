import { fileURLToPath } from "node:url";

/** Where the build puts the compiled hook for this machine. It is absent where none could be built. */
export const NATIVE_HOOK: string = fileURLToPath(
  new URL(`../native/${process.platform}-${process.arch}/receipts-hook`, import.meta.url),
);

/** The same hook, as a script for Node. */
export const NODE_HOOK: string = fileURLToPath(new URL("main.js", import.meta.url));
