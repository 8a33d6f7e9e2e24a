// What Claude Code's own tools do.
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { mcpActionNamed, textAt } from "../arguments.ts";
import type { Action, Host } from "../model.ts";

/** The arguments that say what happened. The rest is file content, or a prompt. */
const KEPT_ARGUMENTS: ReadonlySet<string> = new Set(
  `command description run_in_background timeout dangerouslyDisableSandbox
   file_path notebook_path path offset limit pages replace_all cell_id edit_mode
   pattern glob type output_mode url query allowed_domains blocked_domains
   subagent_type model isolation skill name server uri task_id shell_id`.split(/\s+/),
);

type Tool = (input: JsonObject, output: Json | undefined) => Action;

const pathIn = (input: JsonObject): string => textAt(input, "file_path", "notebook_path", "path") ?? "";

const shell: Tool = (input) => ({ kind: "shell", command: textAt(input, "command", "cmd") });
const subagent: Tool = (input) => ({ kind: "subagent", description: textAt(input, "description") });
const resource: Tool = (input) => ({ kind: "mcp", server: textAt(input, "server") });

const edit: Tool = (input) => {
  const edits = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
  const text = edits.map((one) => textAt(one, "new_string", "new_source") ?? "").join("\n");
  return { kind: "write", path: pathIn(input), effect: "edit", text };
};

const TOOLS = new Map<string, Tool>(
  Object.entries({
    Bash: shell,
    Monitor: (input, output) => (input.command === undefined ? { kind: "other" } : shell(input, output)),
    PowerShell: (input) => ({ kind: "shell", command: textAt(input, "command"), language: "powershell" }),
    Read: (input) => ({ kind: "read", path: pathIn(input) }),
    Grep: (input) => ({ kind: "read", path: pathIn(input), pattern: textAt(input, "pattern"), only: "matches" }),
    Glob: (input) => ({ kind: "read", path: pathIn(input), pattern: textAt(input, "pattern"), only: "names" }),
    Write(input, output) {
      const effect = isObject(output) && output.type === "create" ? "create" : "replace";
      return { kind: "write", path: pathIn(input), effect, text: textAt(input, "content") };
    },
    Edit: edit,
    MultiEdit: edit,
    NotebookEdit: edit,
    WebFetch: (input) => ({ kind: "fetch", url: textAt(input, "url") ?? "" }),
    WebSearch: (input) => ({ kind: "search", query: textAt(input, "query") ?? "" }),
    Agent: subagent,
    Task: subagent,
    ReadMcpResource: resource,
    ReadMcpResourceTool: resource,
    ListMcpResources: resource,
    ListMcpResourcesTool: resource,
  } satisfies Record<string, Tool>),
);

export const describeTool: Host["describe"] = (tool, input, output) => {
  const mcp = mcpActionNamed(tool);
  if (mcp) return { actions: [mcp] };
  const action = TOOLS.get(tool)?.(isObject(input) ? input : { command: input }, output) ?? { kind: "other" };
  return { actions: [action], keptArguments: KEPT_ARGUMENTS };
};
