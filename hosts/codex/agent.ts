import { failure, type Problem } from "../../common/findings.ts";
import type { Agent, Project } from "../agent.ts";
import { isManagedForUs } from "../guarded-hook.ts";
import { isOurs } from "../hook-file.ts";
import type { McpRules } from "../mcp-client.ts";
import { hooksIn, mistypedHooks, readSettings, switchedOff } from "../obstacles.ts";
import { codexFolder } from "./folder.ts";
import { CODEX } from "./hook.ts";
import { configPath, configPaths, hookPath, hookPaths, MANAGED_HOOKS, openHooks, REQUIREMENTS } from "./settings.ts";
import { isFolderTrusted, untrustedHooks } from "./trust.ts";

const SWITCHES = ["features.hooks", "allow_managed_hooks_only"];

function obstacles(project: Project): Problem[] {
  const [config] = readSettings([configPath(null)]);
  const oursIn = (path: string): Problem[] => untrustedHooks(config, hooksIn([path], openHooks).filter(isOurs));
  const hasOwnHooks = hookPath(project) !== hookPath(null) && hooksIn([hookPath(project)], openHooks).some(isOurs);
  const areManaged = hooksIn([MANAGED_HOOKS], openHooks).some(isManagedForUs);
  const problems = [
    ...switchedOff(readSettings(configPaths(project)), "features.hooks", false),
    ...switchedOff(readSettings(areManaged ? [] : [REQUIREMENTS]), "allow_managed_hooks_only", true),
    ...mistypedHooks(hooksIn(hookPaths(project), openHooks)),
    ...[...new Set(hookPaths(project))].flatMap(oursIn),
  ];
  if (project !== null && hasOwnHooks && !isFolderTrusted(config, project)) {
    const message = `Codex reads no hooks of ${project} until you trust that folder.`;
    problems.push(failure(message, "Start `codex` there, and answer its question."));
  }
  return problems;
}

/** An administrator's list admits a server by its name and its command. */
function mcpRules(): McpRules {
  const isListed = readSettings([REQUIREMENTS])[0]?.get(["mcp_servers"]) !== undefined;
  return () => (isListed ? `${REQUIREMENTS} admits servers by their commands` : undefined);
}

export const agent: Agent = {
  ...CODEX,
  programs: ["codex"],
  folder: codexFolder,
  folderVariable: "CODEX_HOME",
  events: [
    { name: "SessionStart", role: "session-start" },
    { name: "UserPromptSubmit" },
    { name: "PreToolUse", role: "before-call" },
    { name: "PostToolUse" },
    { name: "SubagentStart" },
    { name: "SubagentStop" },
    // No hook tells of an MCP error, of a patch that does not apply, or of a command that the model left running.
    { name: "Stop", role: "turn-end", reconciles: true },
    { name: "SessionEnd", role: "session-end" },
  ],
  options: ["enforce", "lessons"],
  runsSameHookOnce: false,
  hookPath,
  managedHookPath: () => MANAGED_HOOKS,
  hookPaths,
  openHooks,
  decisiveFiles: (project) => [
    ...hookPaths(project).map((path) => ({ path, members: ["hooks"] })),
    ...configPaths(project).map((path) => ({ path, members: ["hooks", ...SWITCHES] })),
  ],
  obstacles,
  advice: {
    enforcing: [
      "Codex fires no hook for a web search, or for what the model types into a running command. Those are not judged.",
    ],
    job: ["Codex skips hooks that you have not trusted. To record it, give it --dangerously-bypass-hook-trust."],
    managed: [`To keep the user from switching all hooks off, set hooks = true under [features] in ${REQUIREMENTS}.`],
    removed: [
      "Codex knows a hook by its place in that file. Start `codex` once, and trust again any of yours that moved.",
    ],
  },
  mcpClients: [
    {
      id: CODEX.id,
      userFiles: () => [configPath(null)],
      projectFiles: [".codex/config.toml"],
      lists: [["mcp_servers"]],
      rules: mcpRules,
    },
  ],
};
