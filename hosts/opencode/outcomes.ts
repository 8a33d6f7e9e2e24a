// How OpenCode says that a call ended, and what a prompt holds. Its plugins and its database have the same words.
import type { Json, JsonObject } from "../../receipt/json.ts";
import { objectIn, objectsIn, textAt, textIn } from "../arguments.ts";
import {
  causeIn,
  exited,
  failed,
  inBackground,
  type Outcome,
  type Refusals,
  succeeded,
  unobserved,
} from "../outcomes.ts";

const REFUSALS: Refusals = [
  [/^(Error: )?The user (rejected permission|has specified a rule which prevents you)/, "denied"],
  // What our plugin throws.
  [/^(Error: )?receipts(:| \()/, "denied"],
  [/^(Error: )?The \S+ tool was called with invalid arguments/, "invalid"],
  [/^Tool execution aborted/, "cancelled"],
];

export function outcomeOfError(error: string): Outcome {
  return failed(error || undefined, causeIn(REFUSALS, error));
}

/** `result` is `{title, output, metadata}`, or an MCP server's own. */
export function outcomeOfResult(tool: string, result: JsonObject): Outcome {
  const [{ exit, background }, text] = [objectIn(result.metadata), textIn(result.output ?? result.content)];
  if (tool === "invalid") return failed(text, "invalid");
  if (result.isError === true) return failed(text || undefined);
  if (tool === "task" && background === true) return inBackground(result);
  if (tool !== "bash") return succeeded(result);
  // With null, the command was ended: by its timeout, by the user or by a signal.
  if (exit === null) return failed(text, "cancelled");
  return typeof exit === "number" ? exited(exit, text, result) : unobserved(result);
}

export function subagentIn(tool: string, result: JsonObject): string | undefined {
  return tool === "task" ? textAt(objectIn(result.metadata), "sessionId") : undefined;
}

/** The client adds parts of its own, such as the text of a file that the user named. `undefined` if there are no others. */
export function typedIn(parts: Json | undefined): string | undefined {
  const own = objectsIn(parts).filter(({ synthetic }) => synthetic !== true);
  return own.length > 0 ? textIn(own.filter(({ type }) => type === "text")) : undefined;
}
