import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { JsonObject } from "../../receipt/json.ts";
import type { Agent } from "../agent.ts";
import { commandListRules, type McpClient } from "../mcp-client.ts";
import { readSettings } from "../obstacles.ts";
import { openHooks } from "./entries.ts";
import { claudeFolder } from "./folder.ts";
import { CLAUDE_CODE } from "./hook.ts";
import { DECISIVE_MEMBERS, hookPath, managedHookPath, obstacles, settingsPaths } from "./settings.ts";

function applicationSettings(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

const MCP_CLIENTS: McpClient[] = [
  {
    id: CLAUDE_CODE.id,
    userFiles: () => [resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")],
    projectFiles: [".mcp.json"],
    lists: [["mcpServers"], ["projects", "*", "mcpServers"]],
    rules: (projects) => commandListRules(readSettings([null, ...projects].flatMap(settingsPaths))),
  },
  {
    id: "claude-desktop",
    userFiles: () => [resolve(applicationSettings(), "Claude", "claude_desktop_config.json")],
    projectFiles: [],
    lists: [["mcpServers"]],
  },
];

/** In a rule, `//` begins an absolute path, and a rule for `Edit` covers every tool that writes files. */
function lessonsAdvice(home: string, projectFile: string): string[] {
  const commands = ["receipts trust", "*/receipts trust", "npx receipts trust", "npx tool-receipts trust"];
  const deny = [
    `Read(/${home}/**)`,
    `Edit(/${home}/**)`,
    "Edit(~/.claude/**)",
    "Edit(**/.claude/**)",
    `Edit(**/${projectFile})`,
    ...commands.map((command) => `Bash(${command}*)`),
  ];
  return [
    "To keep the agent away from the receipts, the hooks and that trust, add this to your Claude Code settings:",
    ...JSON.stringify({ permissions: { deny } }, null, 2).split("\n"),
    "These rules stop the file tools and plain commands only. Bash can still write there, unless you restrict or sandbox it.",
  ];
}

function changedSettings(event: string, { source, file_path: path }: JsonObject): string | undefined {
  if (event !== "ConfigChange" || source === "skills") return undefined;
  return typeof path === "string" ? path : "";
}

export const agent: Agent = {
  ...CLAUDE_CODE,
  programs: ["claude"],
  folder: claudeFolder,
  folderVariable: "CLAUDE_CONFIG_DIR",
  events: [
    { name: "SessionStart", role: "session-start" },
    { name: "UserPromptSubmit" },
    { name: "PreToolUse", role: "before-call" },
    { name: "PostToolUse" },
    { name: "PostToolUseFailure" },
    { name: "PostToolBatch" },
    { name: "SubagentStart" },
    { name: "SubagentStop" },
    { name: "ConfigChange" },
    { name: "Stop", role: "turn-end" },
    { name: "SessionEnd", role: "session-end" },
  ],
  options: ["enforce", "lessons", "http"],
  runsSameHookOnce: true,
  hookPath,
  managedHookPath,
  hookPaths: settingsPaths,
  openHooks,
  decisiveFiles: (project) => settingsPaths(project).map((path) => ({ path, members: DECISIVE_MEMBERS })),
  obstacles,
  changedSettings,
  advice: { lessons: lessonsAdvice },
  mcpClients: MCP_CLIENTS,
};
