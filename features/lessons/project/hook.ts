// The hook that runs as the user at SessionStart and Stop. It never blocks the host, and never speaks to the model.
import { json } from "node:stream/consumers";
import { jsonLine, print, printable } from "../../../common/terminal.ts";
import { messageOf } from "../../../emitter-sdk/errors.ts";
import { defaultHome, pathsOf } from "../../../emitter-sdk/paths.ts";
import { isObject } from "../../../receipt/json.ts";
import { findRoot } from "./root.ts";

async function lineFor(words: string[]): Promise<string | undefined> {
  const input = await json(process.stdin).catch(() => undefined);
  const cwd = isObject(input) && typeof input.cwd === "string" ? input.cwd : "";
  const root = findRoot(process.env.CLAUDE_PROJECT_DIR || cwd || process.cwd());
  if (root === undefined) return undefined;
  const { answer } = await import("./events.ts");
  return answer(pathsOf(defaultHome()), root, input, words.includes("--wait"));
}

/** Always exits 0: at Stop, exit 2 would force another turn. */
export async function runHook(words: string[]): Promise<void> {
  const line = await lineFor(words).catch((error) => `Lessons were skipped. ${messageOf(error)}`);
  if (line !== undefined) await print(jsonLine({ systemMessage: `receipts: ${printable(line)}` }));
}
