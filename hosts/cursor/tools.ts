// What Cursor's own tools do. Its documentation shows the arguments of `Shell` alone, so the others' are the usual ones.
import type { JsonObject } from "../../receipt/json.ts";
import { textAt } from "../arguments.ts";
import type { Host } from "../model.ts";
import { describerOf } from "../tools.ts";

const PATHS = ["file_path", "path", "target_file"];
const pathIn = (input: JsonObject): string => textAt(input, ...PATHS) ?? "";
const keeps = PATHS.join(" ");

export const describeTool: Host["describe"] = describerOf(
  {
    Shell: {
      keeps: "command working_directory",
      does: (input) => ({ kind: "shell", command: textAt(input, "command"), cwd: textAt(input, "working_directory") }),
    },
    Read: { keeps, does: (input) => ({ kind: "read", path: pathIn(input) }) },
    Grep: {
      keeps: `${keeps} pattern glob`,
      does: (input) => ({ kind: "read", path: pathIn(input), pattern: textAt(input, "pattern"), only: "matches" }),
    },
    // It stands for edits too.
    Write: {
      keeps,
      does(input) {
        const text = textAt(input, "content", "contents", "new_string");
        return { kind: "write", path: pathIn(input), effect: "edit", text };
      },
    },
    Delete: { keeps, does: (input) => ({ kind: "write", path: pathIn(input), effect: "delete" }) },
    Task: {
      keeps: "description subagent_type",
      does: (input) => ({ kind: "subagent", description: textAt(input, "description") }),
    },
  },
  (name) => (name.startsWith("MCP:") ? { kind: "mcp", tool: name.slice("MCP:".length) } : undefined),
);
