// A transcript has a call as the model sent it, and as an item once it has run. Hooks spell it in a third way.
import { fileURLToPath } from "node:url";
import { shellCommand } from "../../../common/shell-words.ts";
import type { Json, JsonObject } from "../../../receipt/json.ts";
import { objectIn, textAt, textIn } from "../../arguments.ts";
import { objectInText } from "../../events.ts";
import {
  causeIn,
  exited,
  failed,
  inBackground,
  type Outcome,
  type Refusals,
  succeeded,
  unobserved,
} from "../../outcomes.ts";
import { optionalName, requiredName } from "../../payload.ts";
import type { Result, Start } from "../../transcript/steps.ts";
import { outcomeOfCommand, outcomeOfResult } from "../outcomes.ts";

export type Call = Pick<Start, "input" | "tool"> & { folder?: string };

const SHELLS = new Set(["exec_command", "shell", "shell_command"]);
const REFUSALS: Refusals = [
  [/^[\w ]{1,20} blocked by PreToolUse hook|^[\w ]{0,20}rejected by (the )?user|^approval policy is /, "denied"],
  [/^\w+ failed[^\n]{0,200}?: CreateProcess \{ message: "Rejected\(/, "denied"],
  [/^unsupported (custom tool )?call: |^failed to parse function arguments/, "invalid"],
  [/^(Wall time: [^\n]*\n)?aborted/, "cancelled"],
];

export const hasHook = (tool: string): boolean => /^(Bash|apply_patch|view_image)$|^(mcp__|collaboration)/.test(tool);

/** The client runs a command line as `SHELL -lc LINE`. */
function commandIn(command: Json | undefined): Json | undefined {
  if (!Array.isArray(command)) return command;
  const words = command.map(textIn);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? "") ? words[2] : shellCommand(words);
}

const pathIn = (place: Json | undefined): string =>
  textIn(place).startsWith("file:") ? fileURLToPath(textIn(place)) : textIn(place);

/** `undefined` for a script, whose own calls are items. */
export function callSent(sent: JsonObject): Call | undefined {
  const [name, namespace = ""] = [requiredName(sent, "name"), optionalName(sent, "namespace")];
  const input = sent.type === "custom_tool_call" ? { input: sent.input } : objectInText(sent.arguments);
  if (namespace !== "" && namespace !== "functions") {
    return { tool: namespace + (namespace.startsWith("mcp__") && !namespace.endsWith("__") ? "__" : "") + name, input };
  }
  if (name === "exec" || name === "wait") return undefined;
  if (name === "apply_patch") return { tool: name, input: { command: input.input } };
  if (!SHELLS.has(name)) return { tool: name, input };
  return { tool: "Bash", input: { command: commandIn(input.cmd ?? input.command) }, folder: textAt(input, "workdir") };
}

/** `undefined` for an item that is no call of the model's. */
export function callInItem(item: JsonObject): (Call & { outcome: Outcome }) | undefined {
  const spelt = (name: Json | undefined): string => textIn(name).replace(/\W/g, "_");
  switch (item.type) {
    case "CommandExecution": {
      if (item.source === "user_shell") return undefined;
      const outcome = outcomeOfCommand(item, textIn(item.aggregated_output));
      return { tool: "Bash", input: { command: commandIn(item.command) }, folder: pathIn(item.cwd), outcome };
    }
    case "FileChange": {
      const failure = failed(textIn(item.stderr) || undefined, item.status === "declined" ? "denied" : undefined);
      const outcome = item.status === "completed" ? succeeded(item.stdout) : failure;
      return { tool: "apply_patch", input: { changes: item.changes }, outcome };
    }
    case "McpToolCall": {
      const error = textIn(objectIn(item.error).message) || textIn(objectIn(item.result).content) || undefined;
      const outcome = item.status === "completed" ? outcomeOfResult(item.result) : failed(error);
      return { tool: `mcp__${spelt(item.server)}__${spelt(item.tool)}`, input: item.arguments ?? {}, outcome };
    }
    case "ImageView":
      return { tool: "view_image", input: { path: pathIn(item.path) }, outcome: succeeded() };
    case "WebSearch":
      return { tool: "web_search", input: { query: item.query, ...objectIn(item.action) }, outcome: succeeded() };
    default:
      return undefined;
  }
}

/** The client writes the lines before `Output:` itself. Older versions write JSON. */
function resultOfCommand(text: string): Result | undefined {
  const { metadata, output } = text.startsWith('{"output":') ? objectInText(text) : ({} as JsonObject);
  const older = objectIn(metadata).exit_code;
  if (typeof older === "number") return { outcome: exited(older, textIn(output)) };
  const [head = ""] = /^(?:Chunk ID|Wall time|Exit code): [\s\S]{0,300}?\nOutput:\n?/.exec(text) ?? [];
  const [, code] = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(head) ?? [];
  const [, taskId] = /^Process running with session ID (\d+)$/m.exec(head) ?? [];
  if (code !== undefined) return { outcome: exited(Number(code), text.slice(head.length)) };
  return taskId === undefined ? undefined : { outcome: inBackground(text), taskId };
}

/** From what the model was sent, for a call that has no item. */
export function resultOfOutput({ tool, input }: Call, output: Json | undefined): Result {
  const text = textIn(output);
  const cause = causeIn(REFUSALS, text);
  if (cause) return { outcome: failed(text, cause), hasNoHook: cause !== "denied" };
  if (/^apply_patch verification failed|^\w+ failed\b/.test(text)) return { outcome: failed(text) };
  const command = tool.startsWith("mcp__") ? undefined : resultOfCommand(text);
  if (tool === "write_stdin" && command) {
    const endings = command.taskId
      ? []
      : [{ taskId: JSON.stringify(objectIn(input).session_id), outcome: command.outcome }];
    return { outcome: succeeded(output), endings };
  }
  const isAnswer = !tool.startsWith("mcp__") && (Array.isArray(output) || /^\{|^Plan updated/.test(text));
  return command ?? { outcome: isAnswer ? succeeded(output) : unobserved(output) };
}
