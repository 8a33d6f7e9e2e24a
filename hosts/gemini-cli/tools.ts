// What Gemini CLI's own tools do.
import type { Json, JsonObject } from "../../receipt/json.ts";
import { mcpActionJoinedBy, objectIn, textAt } from "../arguments.ts";
import type { Action, Host } from "../model.ts";
import { describerOf, type Tool } from "../tools.ts";

const fileIn = (input: JsonObject): string => textAt(input, "file_path", "absolute_path") ?? "";
const folderIn = (input: JsonObject): string => textAt(input, "dir_path", "path") ?? "";
const isNewFile = (output: Json | undefined): boolean => objectIn(objectIn(output).returnDisplay).isNewFile === true;

/** The client fetches each word of the prompt that is an address. The rest goes to its own model, and not to them. */
function fetches(input: JsonObject): Action[] {
  const words = `${textAt(input, "url") ?? ""} ${textAt(input, "prompt") ?? ""}`.split(/\s+/);
  const urls = [...new Set(words.filter((word) => word.includes("://")))];
  return (urls.length > 0 ? urls : [""]).map((url) => ({ kind: "fetch", url }));
}

const grep: Tool = {
  keeps: "pattern dir_path path include_pattern exclude_pattern names_only",
  does: (input) => ({ kind: "read", path: folderIn(input), pattern: textAt(input, "pattern"), only: "matches" }),
};
const names: Tool = {
  keeps: "pattern dir_path path",
  does: (input) => ({ kind: "read", path: folderIn(input), pattern: textAt(input, "pattern"), only: "names" }),
};
const resource: Tool = {
  keeps: "serverName uri",
  does: (input) => ({ kind: "mcp", server: textAt(input, "serverName") }),
};

export const describeTool: Host["describe"] = describerOf(
  {
    run_shell_command: {
      keeps: "command description dir_path is_background",
      does: (input) => ({ kind: "shell", command: textAt(input, "command"), cwd: textAt(input, "dir_path") }),
    },
    read_file: { keeps: "file_path start_line end_line", does: (input) => ({ kind: "read", path: fileIn(input) }) },
    read_many_files: {
      keeps: "include exclude",
      does: ({ include }) =>
        [include].flat().flatMap((path) => (typeof path === "string" ? { kind: "read", path } : [])),
    },
    write_file: {
      keeps: "file_path",
      does(input, output) {
        const effect = isNewFile(output) ? "create" : "replace";
        return { kind: "write", path: fileIn(input), effect, text: textAt(input, "content") };
      },
    },
    replace: {
      keeps: "file_path allow_multiple",
      does(input, output) {
        const effect = isNewFile(output) ? "create" : "edit";
        return { kind: "write", path: fileIn(input), effect, text: textAt(input, "new_string") };
      },
    },
    grep_search: grep,
    search_file_content: grep,
    glob: names,
    list_directory: names,
    web_fetch: { keeps: "url", does: fetches },
    google_web_search: { keeps: "query", does: (input) => ({ kind: "search", query: textAt(input, "query") ?? "" }) },
    invoke_agent: {
      keeps: "agent_name",
      does: (input) => ({ kind: "subagent", description: textAt(input, "agent_name") }),
    },
    activate_skill: { keeps: "name" },
    read_background_output: { keeps: "pid" },
    read_mcp_resource: resource,
    list_mcp_resources: resource,
  },
  (name) => (name.startsWith("mcp_") ? mcpActionJoinedBy("_", name.slice("mcp_".length)) : undefined),
);
