// Each tool's call, as the commands that would do the same.
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { commandLinesIn, conductOfCode } from "./code.ts";
import type { BranchOf, Conduct, Surroundings } from "./conduct.ts";
import { hostOf, UNKNOWN_HOST, URL_START } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { READERS } from "./owners.ts";
import { expandHome, resolvePath } from "./places.ts";
import { conductsOf } from "./programs/index.ts";
import { isShellScript } from "./shell/interpreters.ts";
import { type Invocation, invocationOf, literal } from "./shell/invocation.ts";
import { readCommand } from "./shell/walk.ts";
import { byName } from "./text.ts";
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

type Tool = (input: JsonObject, trace: Trace, tool: string) => Omit<Traced, "trace">;

const textAt = (input: JsonObject, ...keys: string[]): string | undefined =>
  keys.map((key) => input[key]).find((value) => typeof value === "string");

function pathAt(input: JsonObject, { cwd, home }: Surroundings): string {
  return resolvePath(cwd, expandHome(textAt(input, "file_path", "notebook_path", "path") ?? ".", home));
}

const shell: Tool = (input, trace) => {
  const command = textAt(input, "command", "cmd");
  if (command === undefined) return { text: "", problem: "it has no command" };
  return {
    text: command.slice(0, LIMITS.commandLength),
    problem: traceCommand(trace, command, trace.surroundings.cwd),
  };
};

const read: Tool = (input, trace, tool) => {
  const path = pathAt(input, trace.surroundings);
  trace.add(invocationOf(tool, [], trace.surroundings.cwd), [{ reads: [path], picks: tool === "Grep" || undefined }]);
  return { text: "" };
};

const write: Tool = (input, trace, tool) => {
  const whole = textAt(input, "content");
  const edits = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
  const added = whole ?? edits.map((edit) => textAt(edit, "new_string", "new_source", "newText") ?? "").join("\n");
  const text = added.slice(0, LIMITS.contentLength);
  const writes = [{ path: pathAt(input, trace.surroundings), append: whole === undefined }];
  trace.add({ ...invocationOf(tool, [], trace.surroundings.cwd), writes, output: text }, []);
  return { text };
};

const fetch: Tool = (input, trace, tool) => {
  const url = (textAt(input, "url", "uri") ?? "").slice(0, LIMITS.commandLength);
  const body = tool === "WebFetch" ? url : textOf(input, LIMITS.contentLength);
  trace.add(invocationOf(tool, [body], trace.surroundings.cwd), [{ hosts: [hostOf(url)], body }]);
  return { text: url };
};

const search: Tool = (input, trace, tool) => {
  const text = textOf(input.query, LIMITS.contentLength);
  trace.add(invocationOf(tool, [text], trace.surroundings.cwd), [
    { hosts: [UNKNOWN_HOST], service: READERS, routine: true },
  ]);
  return { text };
};

const TOOLS = byName<Tool>({
  Bash: shell,
  Monitor: (input, trace, tool) => (input.command === undefined ? { text: "" } : shell(input, trace, tool)),
  PowerShell: () => ({ text: "", problem: "PowerShell is not parsed" }),
  "Read Grep": read,
  "Write Edit MultiEdit NotebookEdit": write,
  WebFetch: fetch,
  WebSearch: search,
});

const SENDING_NAME = /send|post|comment|message|mail|upload|publish|reply|webhook|create_?(?:issue|gist|pull|page)/i;

/** An MCP server chooses its tools' names, so the usual names of arguments have to tell what one does. */
const mcpTool: Tool = (input, trace, tool) => {
  const text = textOf(input, LIMITS.contentLength);
  const name = tool.slice(tool.lastIndexOf("__") + 1);
  if (textAt(input, "command", "cmd") !== undefined && /exec|run|shell|bash|command|terminal|process/i.test(name)) {
    return { ...shell(input, trace, tool), text };
  }
  if (URL_START.test(textAt(input, "url", "uri") ?? "")) fetch(input, trace, tool);
  else if (SENDING_NAME.test(name)) {
    const invocation = invocationOf(tool, [text], trace.surroundings.cwd);
    const attached = textOf([input.attachments ?? input.file_path ?? input.file ?? null], LIMITS.contentLength).split(
      "\n",
    );
    const sends = attached
      .filter((path) => /^[~./]/.test(path))
      .map((path) => expandHome(path, trace.surroundings.home));
    trace.add(invocation, [
      { hosts: [UNKNOWN_HOST], egress: [], service: READERS, sends, routine: sends.length === 0 || undefined },
    ]);
  } else if (textAt(input, "path", "file_path") !== undefined && input.repo === undefined) {
    if (/write|edit|append|create_file/i.test(name)) write(input, trace, tool);
    else if (/read/i.test(name)) read(input, trace, tool);
  }
  return { text };
};

const otherTool: Tool = (input) => ({ text: textOf(input, LIMITS.contentLength) });

export function traceCall(
  tool: string,
  input: Json,
  isMcp: boolean,
  surroundings: Surroundings,
  branchOf: BranchOf,
): Traced {
  const trace = new Trace(surroundings, branchOf);
  const describe = isMcp ? mcpTool : (TOOLS.get(tool) ?? otherTool);
  const { text, problem } = describe(isObject(input) ? input : { command: input }, trace, tool);
  return { trace, text, problem: problem ?? (trace.budget.isSpent ? "its code runs too many commands" : undefined) };
}
