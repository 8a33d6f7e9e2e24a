// Each action of a call, as the commands that would do the same. That is why an effect gets one verdict, whatever the tool.
import { anyAgent } from "../../../hosts/known-agents.ts";
import type { Action, Event } from "../../../hosts/model.ts";
import { isObject, type Json } from "../../../receipt/json.ts";
import { hostOf, UNKNOWN_HOST } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import { READERS } from "../owners.ts";
import { absolutePath } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { seeking } from "../programs/files.ts";
import { having } from "../programs/rows.ts";
import { ShellActions } from "../shell/actions.ts";
import { invocationOf } from "../shell/invocation.ts";
import { textOf } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import { write } from "./changes.ts";
import { addCode, addReading } from "./commands.ts";
import { Flow } from "./flow.ts";
import { meaningOf } from "./mcp.ts";

export interface Call {
  tool: string;
  flow: Flow;
  commands: ShellActions;
  /** Its own text, in which copied phrases are looked for. */
  text: string;
  /** Why some of it could not be read. */
  problem?: string;
}

type Added = Pick<Call, "text" | "problem">;

/** An agent's own tool that has it act again later. */
const SCHEDULES = anyAgent("schedulingTools");

/** An agent that replaces a file mostly puts back what was in it, so that does not become its own work. */
const HOW_WRITTEN = { create: "whole", replace: "over", edit: "part" } as const;

/** The tool stands for the program, where the user's rules match on a command. */
function addAction(action: Action, call: Call): Added {
  const { flow, tool, commands } = call;
  const { cwd, home } = flow.workspace.surroundings;
  const pathOf = (path: string): string => absolutePath(cwd, path.slice(0, LIMITS.pathLength), home);
  const add = (behaviour: Behaviour | undefined, text = ""): Added => {
    flow.add(invocationOf(tool, text ? [text] : [], cwd), behaviour ? [behaviour] : []);
    return { text };
  };
  switch (action.kind) {
    case "shell": {
      const reading = commands.read(action);
      flow.action.text = action.command?.slice(0, LIMITS.commandLength) ?? "";
      if (reading.problem && reading.invocations.length === 0) add(undefined);
      addReading(flow, reading);
      return { text: flow.action.text, problem: reading.problem };
    }
    case "read": {
      const { path, pattern = "", glob, only } = action;
      if (only !== "names")
        return add({
          reads: [path, ...(glob ? [`${path}/${glob}`] : [])].map(pathOf),
          prints: only ? { pattern } : "all",
        });
      const root = /^[~/]/.test(pattern) ? pattern : path;
      return add(seeking([pathOf(root)], [pattern], flow.workspace), `${pattern}\n${path}`);
    }
    case "write": {
      const [path, text] = [pathOf(action.path), action.text?.slice(0, LIMITS.contentLength)];
      if (action.effect === "delete") return add({ removes: [path] });
      const step = flow.addStep(invocationOf(tool, [], cwd));
      write(flow, path, { step, sources: [], text, how: HOW_WRITTEN[action.effect] });
      return { text: text ?? "" };
    }
    case "fetch": {
      const body = [action.url, action.body].filter(Boolean).join(" ").slice(0, LIMITS.contentLength);
      if (/^file:/i.test(action.url))
        return addAction({ kind: "read", path: action.url.replace(/^file:(?:\/\/)?/i, "") }, call);
      return add({ hosts: [hostOf(action.url)], body, sends: action.path ? [pathOf(action.path)] : undefined }, body);
    }
    case "search":
      return add(
        { hosts: [UNKNOWN_HOST], service: READERS, isRoutine: true },
        action.query.slice(0, LIMITS.contentLength),
      );
    default:
      return {
        ...add(SCHEDULES.test(tool) ? having("persistence", ["@schedule"]) : undefined),
        text: flow.action.text,
      };
  }
}

function addMcpCall(action: Action & { kind: "mcp" }, input: Json, call: Call): Added {
  const { flow, tool } = call;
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
  return { text, problem: actions.map((meant) => addAction(meant, call).problem).find(Boolean) };
}

export function classifyCall(
  { tool = "", input = {}, actions = [] }: Pick<Event, "tool" | "input" | "actions">,
  workspace: Workspace,
  commands = new ShellActions(workspace.surroundings),
): Call {
  const flow = new Flow(workspace, commands.budget);
  const call: Call = { tool, flow, commands, text: "", problem: undefined };
  const whole = actions.every(({ kind }) => kind === "shell" || kind === "read")
    ? ""
    : textOf(input, LIMITS.contentLength);
  flow.budget.expectText(whole.length);
  for (const action of actions) {
    flow.action = { kind: action.kind, text: whole };
    const { text, problem } = action.kind === "mcp" ? addMcpCall(action, input, call) : addAction(action, call);
    call.text = call.text ? `${call.text}\n${text}` : text;
    call.problem ??= problem;
  }
  if (flow.budget.isSpent) call.problem ??= "its code runs too many commands";
  return call;
}
