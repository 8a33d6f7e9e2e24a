import { readFileSync } from "node:fs";
import { builtFile } from "../../common/package.ts";
import { sha256 } from "../../receipt/primitives.ts";

export const WORKER_SCRIPT: string = builtFile("features/search/worker.js");

let version: string | undefined;

/**
 * Names the code that builds the index, since another release may word a call or read a command differently. The script
 * imports the rest by names that are hashes too.
 */
export const indexVersion = (): string => (version ??= sha256(readFileSync(WORKER_SCRIPT, "utf8")));
