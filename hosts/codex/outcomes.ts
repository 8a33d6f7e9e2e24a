// How Codex says that a call ended. Hooks and transcripts use the same words.
import type { Json, JsonObject } from "../../receipt/json.ts";
import { objectIn, textIn } from "../arguments.ts";
import { exited, failed, type Outcome, succeeded, unobserved } from "../outcomes.ts";

/** Of a transcript's `CommandExecution` item, which alone has the exit code. */
export function outcomeOfCommand({ status, exit_code: code }: JsonObject, output: string): Outcome {
  if (status === "declined") return failed(output || undefined, "denied");
  if (typeof code === "number") return exited(code, output);
  return status === "failed" ? failed(output || undefined) : unobserved(output);
}

/** The client writes the first line itself. */
export function outcomeOfPatch(text: string): Outcome {
  const code = /^Exit code: (-?\d+)\n/.exec(text)?.[1];
  if (code === undefined) return unobserved(text);
  return code === "0" ? succeeded(text) : failed(text);
}

export function outcomeOfResult(result: Json | undefined): Outcome {
  const { isError, content } = objectIn(result);
  return isError === true ? failed(textIn(content) || undefined) : succeeded(result);
}
