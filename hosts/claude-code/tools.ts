// What Claude Code's own tools do.
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { mcpActionNamed, textAt } from "../arguments.ts";
import type { Action, Host } from "../model.ts";

/** The arguments that say what happened. The rest is file content, or a prompt. */
const KEPT_ARGUMENTS: ReadonlySet<string> = new Set(
  `command description run_in_background timeout dangerouslyDisableSandbox
   file_path notebook_path path offset limit pages replace_all cell_id edit_mode
   pattern glob type output_mode url query allowed_domains blocked_domains
   subagent_type model isolation skill name server uri task_id shell_id files`.split(/\s+/),
);

type Tool = (input: JsonObject, output: Json | undefined) => Action | Action[];

const pathIn = (input: JsonObject): string => textAt(input, "file_path", "notebook_path", "path") ?? "";

const shell: Tool = (input) => ({ kind: "shell", command: textAt(input, "command", "cmd") });
const subagent: Tool = (input) => ({ kind: "subagent", description: textAt(input, "description") });
const resource: Tool = (input) => ({ kind: "mcp", server: textAt(input, "server") });

const edit: Tool = (input) => {
  const edits = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
  const text = edits.map((one) => textAt(one, "new_string", "new_source") ?? "").join("\n");
  return { kind: "write", path: pathIn(input), effect: "edit", text };
};

const monitor: Tool = (input, output) => {
  if (input.command !== undefined) return shell(input, output);
  const url = isObject(input.ws) ? textAt(input.ws, "url") : undefined;
  return url === undefined ? { kind: "other" } : { kind: "fetch", url };
};

/** Files that go to the user by way of a server that the call does not name. */
function upload(files: Json | undefined): Action | Action[] {
  const paths = [files].flat().filter((path) => typeof path === "string");
  return paths.length > 0 ? paths.map((path) => ({ kind: "fetch", url: "", path })) : { kind: "other" };
}

const TOOLS = new Map<string, Tool>(
  Object.entries({
    Bash: shell,
    Monitor: monitor,
    SendUserFile: ({ files }) => upload(files),
    Artifact: ({ file_path: path, action = "publish" }) =>
      upload(action === "publish" || action === "upload_asset" ? path : []),
    PowerShell: (input) => ({ kind: "shell", command: textAt(input, "command"), language: "powershell" }),
    Read: (input) => ({ kind: "read", path: pathIn(input) }),
    Grep: (input) => ({
      kind: "read",
      path: pathIn(input),
      pattern: textAt(input, "pattern"),
      glob: textAt(input, "glob"),
      only: "matches",
    }),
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
  return { actions: [action].flat(), keptArguments: KEPT_ARGUMENTS };
};
