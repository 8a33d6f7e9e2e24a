import { join, sep } from "node:path";
import { failure, type Problem, warning } from "../../common/findings.ts";
import type { Agent, AgentEvent, Project } from "../agent.ts";
import { isManagedForUs } from "../guarded-hook.ts";
import { isOurs } from "../hook-file.ts";
import { commandListRules } from "../mcp-client.ts";
import { hooksIn, mergedList, readSettings, switchedOff } from "../obstacles.ts";
import { copilotFolder } from "./folder.ts";
import { COPILOT_CLI } from "./hook.ts";
import {
  hookPath,
  hookPaths,
  MANAGED_SETTINGS,
  managedHookPath,
  openHooks,
  projectSettingsPaths,
  userSettingsPath,
} from "./settings.ts";

/** Its payloads do not name their events. */
const event = (name: string, role?: AgentEvent["role"]): AgentEvent => ({ name, role, argument: name });

const trustPath = (): string => join(copilotFolder(), "config.json");

/** A project's hooks are skipped in silence until the user trusts the folder. The user's own need no trust. */
function untrustedFolder(project: Project): Problem[] {
  if (project === null || !hooksIn([hookPath(project)], openHooks).some(isOurs)) return [];
  const folders = mergedList(readSettings([trustPath()]), "trustedFolders")?.items ?? [];
  const isTrusted = folders.some((folder) => join(project, sep).startsWith(join(String(folder), sep)));
  if (isTrusted || process.env.COPILOT_ALLOW_ALL === "true") return [];
  const message = `Copilot CLI reads no hooks of ${project} until you trust that folder.`;
  return [failure(message, "Start `copilot` there, and let it remember the folder.")];
}

/** The keys of `disabledHooks` don't say which hooks they are, and 1.0.102 ignores a user's `disableAllHooks`. */
function doubtfulSettings(): Problem[] {
  const files = readSettings([userSettingsPath()]);
  const isInDoubt = mergedList(files, "disabledHooks")?.items.length || files[0]?.get(["disableAllHooks"]) === true;
  const message = `${userSettingsPath()} switches off hooks, by "disabledHooks" or "disableAllHooks". Ours may be among them.`;
  return isInDoubt ? [warning(message, "In Copilot CLI, check that those of tool-receipts.json are on.")] : [];
}

function obstacles(project: Project): Problem[] {
  // No setting stops an administrator's hooks.
  if (hooksIn(hookPaths(null), openHooks).some(isManagedForUs)) return [];
  return [
    ...switchedOff(readSettings(projectSettingsPaths(project)), "disableAllHooks", true),
    ...readSettings([hookPath(null), hookPath(project)]).flatMap((file) =>
      switchedOff([file], "disableAllHooks", true),
    ),
    ...switchedOff(readSettings([MANAGED_SETTINGS]), "allowManagedHooksOnly", true),
    ...doubtfulSettings(),
    ...untrustedFolder(project),
  ];
}

export const agent: Agent = {
  ...COPILOT_CLI,
  programs: ["copilot"],
  folder: copilotFolder,
  folderVariable: "COPILOT_HOME",
  events: [
    event("sessionStart", "session-start"),
    event("userPromptSubmitted", "early-prompt"),
    event("preToolUse", "before-call"),
    event("postToolUse"),
    event("postToolUseFailure"),
    event("subagentStart"),
    event("subagentStop"),
    event("agentStop", "turn-end"),
    event("sessionEnd", "session-end"),
  ],
  options: ["enforce", "lessons"],
  runsSameHookOnce: false,
  hookPath,
  managedHookPath,
  hookPaths,
  openHooks,
  decisiveFiles: (project) => [
    ...[...hookPaths(project), userSettingsPath(), ...projectSettingsPaths(project), MANAGED_SETTINGS].map((path) => ({
      path,
      members: ["hooks", "disableAllHooks", "disabledHooks", "allowManagedHooksOnly"],
    })),
    { path: trustPath(), members: [] },
  ],
  obstacles,
  advice: {
    enforcing: [
      "Copilot CLI runs a call whose hook has hung for a minute. The hook itself gives up, and blocks, before that.",
    ],
  },
  mcpClients: [
    {
      id: COPILOT_CLI.id,
      userFiles: () => [join(copilotFolder(), "mcp-config.json")],
      projectFiles: [".mcp.json", ".github/mcp.json"],
      lists: [["mcpServers"]],
      rules: () => commandListRules(readSettings([MANAGED_SETTINGS])),
    },
  ],
};
