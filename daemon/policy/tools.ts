// Each action of a call, as the commands that would do the same.

import { textAt } from "../../hosts/arguments.ts";
import type { Action, Event } from "../../hosts/model.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { commandLinesIn, conductOfCode } from "./code.ts";
import { hostOf, UNKNOWN_HOST, URL_START } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { READERS } from "./owners.ts";
import { expandHome, resolvePath } from "./places.ts";
import { conductsOf } from "./programs/index.ts";
import { isShellScript } from "./shell/interpreters.ts";
import { type Invocation, invocationOf, literal } from "./shell/invocation.ts";
import { readCommand } from "./shell/walk.ts";
import type { BranchOf, Conduct, Surroundings } from "./surroundings.ts";
import { Trace } from "./trace.ts";

export interface Traced {
  trace: Trace;
  /** The call's own text, in which copied content is looked for. */
  text: string;
  /** Why some of it could not be read. */
  problem?: string;
}

/** Every string in `value`, up to about `limit` characters in all. */
export function textOf(value: Json | undefined, limit: number): string {
  if (typeof value === "string") return value.slice(0, limit);
  const [texts, pending]: [string[], (Json | undefined)[]] = [[], [value]];
  for (let at = 0, room = limit; at < pending.length && room > 0; at += 1) {
    const next = pending[at];
    if (typeof next === "string") {
      texts.push(next.slice(0, room));
      room -= next.length + 1;
    } else if (typeof next === "object" && next !== null)
      for (const member of Object.values(next)) pending.push(member);
  }
  return texts.join("\n");
}

function traceCommand(trace: Trace, command: string, cwd: string, parent?: Invocation): string | undefined {
  const { home, receiptsHome } = trace.surroundings;
  const environment = {
    HOME: home,
    IFS: " ",
    TMPDIR: "/tmp",
    RECEIPTS_HOME: receiptsHome,
    CLAUDE_PROJECT_DIR: trace.surroundings.cwd,
  };
  const { invocations, problem } = readCommand(command, cwd, environment, trace.budget);
  for (const invocation of invocations) {
    invocation.parent ??= parent;
    const { code } = invocation;
    const conducts = conductsOf(invocation, trace.surroundings, trace.repositories);
    if (code && !code.isShell) traceCode(trace, invocation, code.text, conducts, parent !== undefined);
    else trace.add(invocation, conducts);
  }
  return problem;
}

function traceCode(trace: Trace, invocation: Invocation, code: string, conducts: Conduct[], isInner: boolean): void {
  trace.add(invocation, [...conducts, conductOfCode(code, trace.surroundings.home)]);
  if (!isInner)
    for (const line of commandLinesIn(code))
      traceCommand(trace, line, invocation.cwd, invocationOf("sh", [], invocation.cwd));
}

const RISKY_LINE = /\b(?:curl|wget|sudo|crontab|nc|bash|eval|echo|cat|env) .{1,1000}/g;
const PROGRAM_FILE = /\.(?:py|[cm]?[jt]s|rb|pl|php)$/;

/** What a file with this text would do if it were run. */
export function traceFile(path: string, text: string, { surroundings, budget }: Trace): Trace {
  const trace = new Trace(surroundings, () => undefined, budget);
  const { cwd } = surroundings;
  if (path.endsWith(".json")) for (const line of commandLinesIn(text, true)) traceCommand(trace, line, cwd);
  else if (path.endsWith("/Makefile")) traceCommand(trace, text.match(/(?<=^\t[@-]?)[^@-].*/gm)?.join("\n") ?? "", cwd);
  else if (isShellScript(path, text)) traceCommand(trace, text, cwd);
  else if (PROGRAM_FILE.test(path) || text.startsWith("#!")) {
    traceCode(trace, { ...invocationOf("run", [], cwd), code: { ...literal(text), isShell: false } }, text, [], false);
  } else {
    // Any file can be handed to a shell, and a workflow's steps are.
    for (const line of text.match(RISKY_LINE)?.slice(0, LIMITS.loopValues) ?? []) traceCommand(trace, line, cwd);
  }
  return trace;
}

type Reading = Omit<Traced, "trace">;

/** `tool` stands for the program, where the user's rules match on a command. */
function traceAction(action: Action, trace: Trace, tool: string): Reading {
  const { cwd, home } = trace.surroundings;
  const pathOf = (path: string): string => resolvePath(cwd, expandHome(path, home));
  switch (action.kind) {
    case "shell": {
      const { command, language } = action;
      if (language) return { text: "", problem: "PowerShell is not parsed" };
      if (command === undefined) return { text: "", problem: "it has no command" };
      const problem = traceCommand(trace, command, pathOf(action.cwd ?? "."));
      return { text: command.slice(0, LIMITS.commandLength), problem };
    }
    case "read":
      if (action.only === "names") return { text: `${action.pattern ?? ""}\n${action.path}` };
      trace.add(invocationOf(tool, [], cwd), [{ reads: [pathOf(action.path)], picks: action.only && true }]);
      return { text: "" };
    case "write": {
      const [path, text] = [pathOf(action.path), (action.text ?? "").slice(0, LIMITS.contentLength)];
      const writes = [{ path, append: action.effect === "edit" || action.text === undefined }];
      if (action.effect === "delete") trace.add(invocationOf(tool, [], cwd), [{ removes: [path] }]);
      else trace.add({ ...invocationOf(tool, [], cwd), writes, output: text }, []);
      return { text };
    }
    case "fetch":
      return traceRequest(action.url, action.url, trace, tool);
    case "search": {
      const text = action.query.slice(0, LIMITS.contentLength);
      trace.add(invocationOf(tool, [text], cwd), [{ hosts: [UNKNOWN_HOST], service: READERS, routine: true }]);
      return { text };
    }
    default:
      return { text: "" };
  }
}

function traceRequest(address: string, body: string, trace: Trace, tool: string): Reading {
  const [url, sent] = [address.slice(0, LIMITS.commandLength), body.slice(0, LIMITS.contentLength)];
  trace.add(invocationOf(tool, [sent], trace.surroundings.cwd), [{ hosts: [hostOf(url)], body: sent }]);
  return { text: url };
}

const SENDING_NAME = /send|post|comment|message|mail|upload|publish|reply|webhook|create_?(?:issue|gist|pull|page)/i;

/** An MCP server chooses its tools' names, so the usual names of arguments have to tell what one does. */
function traceMcp(name: string, input: JsonObject, trace: Trace, tool: string): Reading {
  const text = textOf(input, LIMITS.contentLength);
  const [command, url, path] = [
    textAt(input, "command", "cmd"),
    textAt(input, "url", "uri"),
    textAt(input, "file_path", "path"),
  ];
  if (command !== undefined && /exec|run|shell|bash|command|terminal|process/i.test(name)) {
    return { ...traceAction({ kind: "shell", command }, trace, tool), text };
  }
  if (url !== undefined && URL_START.test(url)) traceRequest(url, text, trace, tool);
  else if (SENDING_NAME.test(name)) {
    const attached = textOf([input.attachments ?? input.file_path ?? input.file ?? null], LIMITS.contentLength);
    const sends = attached
      .split("\n")
      .filter((file) => /^[~./]/.test(file))
      .map((file) => expandHome(file, trace.surroundings.home));
    trace.add(invocationOf(tool, [text], trace.surroundings.cwd), [
      { hosts: [UNKNOWN_HOST], egress: [], service: READERS, sends, routine: sends.length === 0 || undefined },
    ]);
  } else if (path !== undefined && input.repo === undefined) {
    const whole = textAt(input, "content");
    const edits = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
    const added = whole ?? edits.map((edit) => textAt(edit, "new_string", "newText") ?? "").join("\n");
    const write: Action = { kind: "write", path, effect: whole === undefined ? "edit" : "replace", text: added };
    if (/write|edit|append|create_file/i.test(name)) traceAction(write, trace, tool);
    else if (/read/i.test(name)) traceAction({ kind: "read", path }, trace, tool);
  }
  return { text };
}

export function traceCall(
  { tool = "", input = {}, actions = [] }: Pick<Event, "tool" | "input" | "actions">,
  surroundings: Surroundings,
  branchOf: BranchOf,
): Traced {
  const trace = new Trace(surroundings, branchOf);
  const readings = actions.map((action): Reading => {
    if (action.kind === "mcp")
      return traceMcp(action.tool ?? "", isObject(input) ? input : { command: input }, trace, tool);
    const isOpaque = action.kind === "other" || action.kind === "subagent";
    return isOpaque ? { text: textOf(input, LIMITS.contentLength) } : traceAction(action, trace, tool);
  });
  const problem = readings.find((reading) => reading.problem)?.problem;
  const text = readings.map((reading) => reading.text).join("\n");
  return { trace, text, problem: problem ?? (trace.budget.isSpent ? "its code runs too many commands" : undefined) };
}
