// What Copilot CLI's own tools do.
import type { JsonObject } from "../../receipt/json.ts";
import { mcpActionJoinedBy, textAt } from "../arguments.ts";
import type { Action, Host } from "../model.ts";
import { actionsOfPatch } from "../patch.ts";
import { describerOf, type Tool } from "../tools.ts";

const pathIn = (input: JsonObject): string => textAt(input, "path") ?? "";
const SHELL_ARGUMENTS = "command description mode detach shellId initial_wait";

function searching(only: "matches" | "names"): Tool {
  return {
    keeps: "pattern paths path glob type output_mode",
    does(input) {
      const paths = [input.paths].flat().filter((path) => typeof path === "string");
      const pattern = textAt(input, "pattern");
      return (paths.length > 0 ? paths : [pathIn(input)]).map((path) => ({ kind: "read", path, pattern, only }));
    },
  };
}

const view = (input: JsonObject): Action => ({ kind: "read", path: pathIn(input) });

function writing(effect: "create" | "edit"): (input: JsonObject) => Action {
  return (input) => ({ kind: "write", path: pathIn(input), effect, text: textAt(input, "file_text", "new_str") });
}

export const describeTool: Host["describe"] = describerOf(
  {
    bash: { keeps: SHELL_ARGUMENTS, does: (input) => ({ kind: "shell", command: textAt(input, "command") }) },
    powershell: {
      keeps: SHELL_ARGUMENTS,
      does: (input) => ({ kind: "shell", command: textAt(input, "command"), language: "powershell" }),
    },
    read_bash: { keeps: "shellId" },
    write_bash: { keeps: "shellId" },
    stop_bash: { keeps: "shellId" },
    view: { keeps: "path view_range", does: view },
    create: { keeps: "path", does: writing("create") },
    edit: { keeps: "path", does: writing("edit") },
    str_replace_editor: {
      keeps: "command path view_range",
      does: (input) =>
        (input.command === "view" ? view : writing(input.command === "create" ? "create" : "edit"))(input),
    },
    apply_patch: { keeps: "", does: (input) => actionsOfPatch(textAt(input, "input", "patch")) },
    grep: searching("matches"),
    rg: searching("matches"),
    glob: searching("names"),
    web_fetch: { keeps: "url", does: (input) => ({ kind: "fetch", url: textAt(input, "url") ?? "" }) },
    web_search: { keeps: "query", does: (input) => ({ kind: "search", query: textAt(input, "query") ?? "" }) },
    task: {
      keeps: "name description agent_type mode model",
      does: (input) => ({ kind: "subagent", description: textAt(input, "description") }),
    },
    read_agent: { keeps: "agent_id" },
    write_agent: { keeps: "agent_id agent_ids" },
    skill: { keeps: "skill" },
  },
  (name) => mcpActionJoinedBy("-", name),
);
