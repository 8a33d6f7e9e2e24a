// What OpenCode's own tools do.
import type { JsonObject } from "../../receipt/json.ts";
import { mcpActionJoinedBy, objectIn, objectsIn, textAt } from "../arguments.ts";
import type { Host } from "../model.ts";
import { actionsOfPatch } from "../patch.ts";
import { describerOf, type Tool } from "../tools.ts";

const fileIn = (input: JsonObject): string => textAt(input, "filePath") ?? "";

function searching(only: "matches" | "names"): Tool {
  return {
    keeps: "pattern path include",
    does: (input) => ({ kind: "read", path: textAt(input, "path") ?? "", pattern: textAt(input, "pattern"), only }),
  };
}

const edit: Tool = {
  keeps: "filePath replaceAll",
  does(input) {
    const text = [input, ...objectsIn(input.edits)].flatMap((one) => textAt(one, "newString") ?? []).join("\n");
    return { kind: "write", path: fileIn(input), effect: input.oldString === "" ? "replace" : "edit", text };
  },
};
const patch: Tool = { keeps: "", does: (input) => actionsOfPatch(textAt(input, "patchText")) };
const search: Tool = { keeps: "query", does: (input) => ({ kind: "search", query: textAt(input, "query") ?? "" }) };
const resource: Tool = { keeps: "server uri", does: (input) => ({ kind: "mcp", server: textAt(input, "server") }) };

export const describeTool: Host["describe"] = describerOf(
  {
    bash: {
      keeps: "command description workdir timeout",
      does: (input) => ({ kind: "shell", command: textAt(input, "command"), cwd: textAt(input, "workdir") }),
    },
    read: { keeps: "filePath offset limit", does: (input) => ({ kind: "read", path: fileIn(input) }) },
    write: {
      keeps: "filePath",
      does(input, output) {
        const effect = objectIn(objectIn(output).metadata).exists === false ? "create" : "replace";
        return { kind: "write", path: fileIn(input), effect, text: textAt(input, "content") };
      },
    },
    edit,
    multiedit: edit,
    apply_patch: patch,
    patch,
    grep: searching("matches"),
    glob: searching("names"),
    list: searching("names"),
    webfetch: { keeps: "url format", does: (input) => ({ kind: "fetch", url: textAt(input, "url") ?? "" }) },
    websearch: search,
    codesearch: search,
    task: {
      keeps: "description subagent_type task_id",
      does: (input) => ({ kind: "subagent", description: textAt(input, "description") }),
    },
    skill: { keeps: "name" },
    invalid: { keeps: "tool" },
    plan_enter: { keeps: "" },
    plan_exit: { keeps: "" },
    read_mcp_resource: resource,
    list_mcp_resources: resource,
    list_mcp_resource_templates: resource,
  },
  // Nothing else marks an MCP tool, so a plugin's tool with such a name is taken for one.
  (name) => mcpActionJoinedBy("_", name),
);
