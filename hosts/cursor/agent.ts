// From Cursor's documentation. None of this has been tried in the client.
import { homedir } from "node:os";
import { join } from "node:path";
import { shellCommand } from "../../common/shell-words.ts";
import type { Agent, Project } from "../agent.ts";
import { JsonHookFile } from "../json-hook-file.ts";
import { CURSOR } from "./hook.ts";

const folderOf = (project: Project): string => join(project ?? homedir(), ".cursor");
const hookPath = (project: Project): string => join(folderOf(project), "hooks.json");

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/Cursor" : "/etc/cursor";
const managedHookPath = (): string => join(SYSTEM_FOLDER, "hooks.json");
const hookPaths = (project: Project): string[] => [hookPath(null), hookPath(project), managedHookPath()];

export const agent: Agent = {
  ...CURSOR,
  programs: ["cursor", "cursor-agent"],
  folder: () => folderOf(null),
  // None comes before a call: the documentation leaves open whether a hook there that says nothing blocks it.
  events: [
    { name: "sessionStart", role: "session-start" },
    { name: "beforeSubmitPrompt" },
    { name: "postToolUse" },
    { name: "postToolUseFailure" },
    { name: "subagentStop" },
    { name: "afterAgentResponse" },
    { name: "stop", role: "turn-end" },
    { name: "sessionEnd", role: "session-end" },
  ],
  options: [],
  runsSameHookOnce: false,
  hookPath,
  managedHookPath,
  hookPaths,
  openHooks: (path) =>
    new JsonHookFile(path, {
      hasGroups: false,
      preamble: { version: 1 },
      entryOf: ({ words, timeoutSeconds }) => ({ command: shellCommand(words), timeout: timeoutSeconds }),
    }),
  decisiveFiles: (project) => hookPaths(project).map((path) => ({ path, members: ["hooks", "version"] })),
  obstacles: () => [],
  advice: {
    always: [
      "Recording Cursor is built from its documentation, and is untried. A project's hooks need a trusted workspace.",
    ],
    enforcing: ["Cursor is only recorded: its calls are not judged, and run while the daemon is down."],
  },
  mcpClients: [
    {
      id: CURSOR.id,
      userFiles: () => [join(folderOf(null), "mcp.json")],
      projectFiles: [".cursor/mcp.json"],
      lists: [["mcpServers"]],
    },
  ],
};
