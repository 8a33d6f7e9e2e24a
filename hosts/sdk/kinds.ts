// What a tool of the library's caller does, from the kind that it is given and the usual names of arguments.
import { Refusal } from "../../common/errors.ts";
import { shellCommand } from "../../common/shell-words.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import type { ActionKind } from "../../receipt/types.ts";
import { mcpActionNamed, textAt } from "../arguments.ts";
import type { Action, Event } from "../model.ts";
import { actionsOfPatch } from "../patch.ts";

interface Kind {
  /** One of these arguments says what it acts on. An input that is a string is that itself. */
  subject?: string[];
  /** The arguments that are only digested. */
  content?: string[];
  actions: (subject: string, input: JsonObject, tool: string) => Action[];
}

const PATH = ["path", "file_path", "filePath", "file"];
const WHOLE_TEXT = ["content", "contents", "text"];
const EDITED_TEXT = ["new_string", "newString", "new_text", "newText"];
const BODY = ["body", "data"];

function write(path: string, input: JsonObject): Action[] {
  const whole = textAt(input, ...WHOLE_TEXT);
  return [
    {
      kind: "write",
      path,
      effect: whole === undefined ? "edit" : "replace",
      text: whole ?? textAt(input, ...EDITED_TEXT),
    },
  ];
}

function fetch(url: string, input: JsonObject): Action[] {
  const body = input.body ?? input.data ?? undefined;
  return [{ kind: "fetch", url, body: typeof body === "string" ? body : JSON.stringify(body) }];
}

const KINDS = {
  shell: {
    subject: ["command", "cmd", "script"],
    actions: (command, input) => [{ kind: "shell", command, cwd: textAt(input, "cwd", "workdir") }],
  },
  read: { subject: PATH, actions: (path) => [{ kind: "read", path }] },
  write: { subject: PATH, actions: write },
  delete: { subject: PATH, actions: (path) => [{ kind: "write", path, effect: "delete" }] },
  patch: { subject: ["patch"], content: ["patch"], actions: (patch) => actionsOfPatch(patch) },
  fetch: { subject: ["url", "uri"], content: BODY, actions: fetch },
  search: { subject: ["query"], actions: (query) => [{ kind: "search", query }] },
  mcp: { actions: (_, __, tool) => [mcpActionNamed(tool) ?? { kind: "mcp", tool }] },
  subagent: {
    content: ["prompt"],
    actions: (_, input) => [{ kind: "subagent", description: textAt(input, "description") }],
  },
  other: { actions: () => [{ kind: "other" }] },
} satisfies Record<ActionKind | "delete" | "patch", Kind>;

export const KIND_NAMES = Object.keys(KINDS) as (keyof typeof KINDS)[];

/** A command may be a list of words. */
function subjectIn(input: JsonObject, names: string[]): string | undefined {
  const words = input.command ?? input.cmd;
  const isWords = names.includes("command") && Array.isArray(words) && words.every((word) => typeof word === "string");
  return isWords ? shellCommand(words) : textAt(input, ...names);
}

/** Throws if the input does not say what the tool acts on: the gate would pass such a call unseen. */
export function describeAs(
  name: keyof typeof KINDS,
  tool: string,
  given: Json | undefined,
): Pick<Event, "actions" | "input" | "keptArguments"> {
  const { subject: names, content = [], actions }: Kind = KINDS[name];
  const [first] = names ?? [];
  const input = isObject(given) || first === undefined ? given : { [first]: given };
  const members = isObject(input) ? input : {};
  const subject = names ? subjectIn(members, names) : "";
  const found = subject === undefined ? [] : actions(subject, members, tool);
  if (found.length === 0) {
    const needed = name === "patch" ? "a patch in the format of apply_patch" : `one of ${names?.join(", ")}`;
    throw new Refusal("bad-event", `The input of a tool of kind ${name} must have ${needed}.`);
  }
  // An edit's arguments have too many names to list those that hold text.
  const kept = name === "write" ? PATH : Object.keys(members).filter((key) => !content.includes(key));
  return { actions: found, input, keptArguments: new Set(kept) };
}
