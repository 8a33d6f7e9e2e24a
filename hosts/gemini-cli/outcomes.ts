// How Gemini CLI says that a call ended. It calls a failed command a success, and puts the exit code into the text.
import type { Json, JsonObject } from "../../receipt/json.ts";
import { objectIn, objectsIn, textIn } from "../arguments.ts";
import { failed, inBackground, type Outcome, succeeded, unobserved } from "../outcomes.ts";

const WRAPPER = /^<untrusted_context[^>\n]*>\n/;
/** What the client adds after a command's output, before the line with its process group. */
const ADDED_LINE = /^(?:Exit Code|Signal|Background PIDs): /;
const GROUP_LINE = /^Process Group PGID: \d+$/;

/** The client escapes the closing tag in what it wraps, so what a hook adds after it is never taken for the result. */
function unwrapped(text: string): string {
  return WRAPPER.test(text) ? (text.replace(WRAPPER, "").split("\n</untrusted_context>", 1)[0] ?? "") : text;
}

/** In the terminal UI, what the user saw is a list of lines, each a list of coloured pieces. */
function shownText(display: Json | undefined): string | undefined {
  if (!Array.isArray(display)) return typeof display === "string" ? display : undefined;
  const textOf = (line: Json): string[] => objectsIn(line).map(({ text }) => textIn(text));
  return display.map((line) => textOf(line).join("")).join("\n");
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

function addedLinesAtEnd(lines: string[]): string[] {
  return lines.slice(lines.findLastIndex((line) => !ADDED_LINE.test(line)) + 1);
}

/** A command can print the client's lines itself. Those are in what the user saw too, and the client's own are not. */
function outcomeOfCommand(response: JsonObject): Outcome {
  const text = unwrapped(textIn(response.llmContent));
  if (text.startsWith("Command moved to background")) return inBackground(response);
  if (/^Command was (automatically )?cancelled/.test(text)) return failed(text, "cancelled");
  const lines = linesOf(text.replace(/^Output: /, ""));
  if (!GROUP_LINE.test(lines.pop() ?? "")) return unobserved(response);
  const added = addedLinesAtEnd(lines);
  const isFailure = (line: string): boolean => !line.startsWith("Background");
  if (!added.some(isFailure)) return succeeded(response);

  const shown = shownText(response.returnDisplay);
  // In debug mode the user sees the same text as the model.
  if (shown === undefined || shown === text) return unobserved(response);
  const own = added.slice(addedLinesAtEnd(linesOf(shown)).length);
  return own.some(isFailure) ? failed(text.slice(0, text.lastIndexOf("\n"))) : succeeded(response);
}

/** `response` is `{llmContent, returnDisplay, error?}`. */
export function outcomeOf(tool: string, response: JsonObject): Outcome {
  const { error, returnDisplay } = response;
  if (error !== undefined && error !== null) return failed(textIn(objectIn(error).message) || JSON.stringify(error));
  if (tool === "run_shell_command") return outcomeOfCommand(response);
  const { isSubagentProgress, state, terminateReason = "GOAL" } = objectIn(returnDisplay);
  if (isSubagentProgress !== true || (state === "completed" && terminateReason === "GOAL")) return succeeded(response);
  return { ...failed(undefined, state === "cancelled" ? "cancelled" : undefined), output: response };
}
