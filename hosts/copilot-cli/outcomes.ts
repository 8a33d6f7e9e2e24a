// How Copilot CLI says that a call ended. It calls a failed command a success, and puts the exit code into the text.
import type { Json } from "../../receipt/json.ts";
import type { FailureCause } from "../../receipt/types.ts";
import { exited, failed, inBackground, type Outcome, succeeded, unobserved } from "../outcomes.ts";

const CAUSES = new Map<Json | undefined, FailureCause>([
  ["denied", "denied"],
  ["rejected", "denied"],
]);

/** `type` is a result's, or the code of an error. */
export function failureOf(type: Json | undefined, error: string): Outcome {
  const isInvalid = /^Tool '[^\n]*' does not exist\.|^"\w+": Required$/.test(error);
  return failed(error || undefined, CAUSES.get(type) ?? (isInvalid ? "invalid" : undefined));
}

/** Its sandbox may add these after the line with the exit code. */
const NOTE = /^(?:$|<sandbox is active |<this failure may be caused by |<This command was retried )/;

/** The client writes the last line itself, after all that the command printed. */
export function commandIn(text: string, output: Json): { outcome: Outcome; shellId?: string } {
  const lines = text.split("\n");
  const at = lines.findLastIndex((line) => !NOTE.test(line));
  const last = lines[at]?.slice(0, 1024).trimEnd() ?? "";
  const [, shellId] = /^<.*?shellId: ([^\s>]+)/.exec(last) ?? [];
  const [, code] = /^<(?:.*shellId: .* completed|exited) with exit code (-?\d+)>$/.exec(last) ?? [];
  if (code !== undefined) return { outcome: exited(Number(code), lines.slice(0, at).join("\n"), output), shellId };
  const goesOn = shellId !== undefined && /^<command .*(?:background|still running)/.test(last);
  return { outcome: goesOn ? inBackground(output) : unobserved(output), shellId };
}

/** Of a call that the client calls a success. */
export function outcomeOfText(tool: string, text: string, output: Json): Outcome {
  if (tool === "bash" || tool === "powershell") return commandIn(text, output).outcome;
  return tool === "task" && text.startsWith("Agent started in background") ? inBackground(output) : succeeded(output);
}
