// Each action of a call, as the commands that would do the same. That is why an effect gets one verdict, whatever the tool.
import type { Action, Event } from "../../../hosts/model.ts";
import { isObject, type Json } from "../../../receipt/json.ts";
import { hostOf, UNKNOWN_HOST } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import { READERS } from "../owners.ts";
import { absolutePath } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { seeking } from "../programs/files.ts";
import { Budget } from "../shell/budget.ts";
import { invocationOf } from "../shell/invocation.ts";
import { textOf } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import { addCode, addCommand } from "./commands.ts";
import { Flow } from "./flow.ts";
import { meaningOf } from "./mcp.ts";

export interface Call {
  tool: string;
  flow: Flow;
  /** Its own text, in which copied phrases are looked for. */
  text: string;
  /** Why some of it could not be read. */
  problem?: string;
}

type Reading = Pick<Call, "text" | "problem">;

/** `tool` stands for the program, where the user's rules match on a command. */
function addAction(action: Action, flow: Flow, tool: string): Reading {
  const { cwd, home } = flow.workspace.surroundings;
  const pathOf = (path: string): string => absolutePath(cwd, path.slice(0, LIMITS.pathLength), home);
  const add = (behaviour: Behaviour | undefined, text = ""): Reading => {
    flow.add(invocationOf(tool, text ? [text] : [], cwd), behaviour ? [behaviour] : []);
    return { text };
  };
  switch (action.kind) {
    case "shell": {
      const { command, language } = action;
      if (language || command === undefined)
        return { ...add(undefined), problem: language ? "PowerShell is not parsed" : "it has no command" };
      flow.action.text = command.slice(0, LIMITS.commandLength);
      return { text: flow.action.text, problem: addCommand(flow, command, pathOf(action.cwd ?? ".")) };
    }
    case "read": {
      const { path, pattern = "", only } = action;
      if (only !== "names") return add({ reads: [pathOf(path)], prints: only ? { pattern } : "all" });
      const root = /^[~/]/.test(pattern) ? pattern : path;
      return add(seeking([pathOf(root)], [pattern], flow.workspace), `${pattern}\n${path}`);
    }
    case "write": {
      const [path, text] = [pathOf(action.path), action.text?.slice(0, LIMITS.contentLength)];
      if (action.effect === "delete") return add({ removes: [path] });
      add({ writes: [path], how: action.effect === "edit" ? "part" : "whole", text });
      return { text: text ?? "" };
    }
    case "fetch": {
      const body = [action.url, action.body].filter(Boolean).join(" ").slice(0, LIMITS.contentLength);
      if (/^file:/i.test(action.url))
        return addAction({ kind: "read", path: action.url.replace(/^file:(?:\/\/)?/i, "") }, flow, tool);
      return add({ hosts: [hostOf(action.url)], body, sends: action.path ? [pathOf(action.path)] : undefined }, body);
    }
    case "search":
      return add(
        { hosts: [UNKNOWN_HOST], service: READERS, isRoutine: true },
        action.query.slice(0, LIMITS.contentLength),
      );
    default:
      return { ...add(undefined), text: flow.action.text };
  }
}

function addMcpCall(action: Action & { kind: "mcp" }, input: Json, flow: Flow, tool: string): Reading {
  const { cwd } = flow.workspace.surroundings;
  const { text } = flow.action;
  const {
    actions = [],
    code,
    behaviours = [],
  } = meaningOf(action, isObject(input) ? input : { command: input }, flow.workspace);
  if (code !== undefined) addCode(flow, code.slice(0, LIMITS.contentLength), cwd);
  if (behaviours.length > 0 || actions.length === 0) flow.add(invocationOf(tool, [text], cwd), behaviours);
  flow.isRemote = true;
  return { text, problem: actions.map((meant) => addAction(meant, flow, tool).problem).find(Boolean) };
}

export function classifyCall(
  { tool = "", input = {}, actions = [] }: Pick<Event, "tool" | "input" | "actions">,
  workspace: Workspace,
  deadline?: number,
): Call {
  const flow = new Flow(workspace, new Budget(deadline));
  const call: Call = { tool, flow, text: "", problem: undefined };
  const whole = actions.every(({ kind }) => kind === "shell" || kind === "read")
    ? ""
    : textOf(input, LIMITS.contentLength);
  flow.budget.expectText(whole.length);
  for (const action of actions) {
    flow.action = { kind: action.kind, text: whole };
    const { text, problem } =
      action.kind === "mcp" ? addMcpCall(action, input, flow, tool) : addAction(action, flow, tool);
    call.text = call.text ? `${call.text}\n${text}` : text;
    call.problem ??= problem;
  }
  if (flow.budget.isSpent) call.problem ??= "its code runs too many commands";
  return call;
}
