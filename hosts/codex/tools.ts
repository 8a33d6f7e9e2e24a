// What Codex's own tools do, by the names that its hooks give them. It reads files with shell commands.
import type { JsonObject } from "../../receipt/json.ts";
import { mcpActionNamed, objectIn, textAt } from "../arguments.ts";
import type { Action, Host } from "../model.ts";
import { actionsOfPatch } from "../patch.ts";
import { describerOf, type Tool } from "../tools.ts";

/** Of a patch that a script applied, a transcript has only the changes. */
function actionsOfChanges({ changes }: JsonObject): Action[] {
  return Object.entries(objectIn(changes)).flatMap(([path, change]): Action[] => {
    const { type, move_path: moved } = objectIn(change);
    const isMoved = typeof moved === "string";
    const effect = type === "add" ? "create" : type === "delete" || isMoved ? "delete" : "edit";
    return [
      { kind: "write", path, effect },
      ...(isMoved ? [{ kind: "write", path: moved, effect: "replace" } as const] : []),
    ];
  });
}

const subagent: Tool = {
  keeps: "task_name agent_type model",
  does: (input) => ({ kind: "subagent", description: textAt(input, "task_name") }),
};
const resource: Tool = { keeps: "server uri", does: (input) => ({ kind: "mcp", server: textAt(input, "server") }) };

export const describeTool: Host["describe"] = describerOf(
  {
    Bash: { keeps: "command description", does: (input) => ({ kind: "shell", command: textAt(input, "command") }) },
    apply_patch: {
      keeps: "",
      does: (input) => [...actionsOfPatch(textAt(input, "command")), ...actionsOfChanges(input)],
    },
    view_image: { keeps: "path", does: (input) => ({ kind: "read", path: textAt(input, "path") ?? "" }) },
    web_search: {
      keeps: "query url",
      does({ url, query }) {
        if (typeof url === "string") return { kind: "fetch", url };
        return { kind: "search", query: typeof query === "string" ? query : "" };
      },
    },
    write_stdin: { keeps: "session_id" },
    spawn_agent: subagent,
    collaborationspawn_agent: subagent,
    read_mcp_resource: resource,
    list_mcp_resources: resource,
    list_mcp_resource_templates: resource,
  },
  mcpActionNamed,
);
