import { failure, type Problem } from "../../common/findings.ts";
import type { Agent, Project } from "../agent.ts";
import { isManagedForUs } from "../guarded-hook.ts";
import { isOurs } from "../hook-file.ts";
import { hooksIn, mergedList, readSettings, switchedOff } from "../obstacles.ts";
import { geminiFolder } from "./folder.ts";
import { GEMINI_CLI } from "./hook.ts";
import { hookPath, openHooks, SYSTEM_SETTINGS, settingsPaths } from "./settings.ts";
import { TRUST_SWITCH, trustPath, untrustedFolders } from "./trust.ts";

function obstacles(project: Project): Problem[] {
  const files = readSettings(settingsPaths(project));
  const ours = hooksIn(settingsPaths(project), openHooks).filter((hook) => isOurs(hook) || isManagedForUs(hook));
  const disabled = mergedList(files, "hooksConfig.disabled");
  const names = new Set(ours.map(({ entry }) => entry.name).filter((name) => disabled?.items.includes(name)));
  const isSetUp = ours.some(({ file }) => file === hookPath(project) && file !== hookPath(null));
  return [
    ...switchedOff(files, "hooksConfig.enabled", false),
    ...[...names].map((name) =>
      failure(
        `"hooksConfig.disabled" in ${disabled?.paths} switches off ${JSON.stringify(name)}.`,
        "Take it out of that list.",
      ),
    ),
    ...untrustedFolders(project, isSetUp),
  ];
}

export const agent: Agent = {
  ...GEMINI_CLI,
  programs: ["gemini"],
  folder: geminiFolder,
  folderVariable: "GEMINI_CLI_HOME",
  events: [
    { name: "SessionStart", role: "session-start" },
    { name: "BeforeAgent" },
    { name: "BeforeTool", role: "before-call" },
    { name: "AfterTool" },
    { name: "AfterAgent", role: "turn-end" },
    { name: "SessionEnd", role: "session-end" },
  ],
  options: ["enforce", "lessons"],
  runsSameHookOnce: true,
  hookPath,
  managedHookPath: () => SYSTEM_SETTINGS,
  hookPaths: settingsPaths,
  openHooks,
  decisiveFiles: (project) => [
    ...settingsPaths(project).map((path) => ({ path, members: ["hooks", "hooksConfig", TRUST_SWITCH] })),
    { path: trustPath(), members: [] },
  ],
  obstacles,
  advice: {
    always: [
      "Gemini CLI runs hooks only in folders that you have trusted. Elsewhere its calls are neither recorded nor judged.",
    ],
    job: ["Gemini CLI runs hooks only in a trusted folder. To record it in another, give it --skip-trust."],
    managed: ["The user can still switch these off, by their name or by working in a folder that is not trusted."],
    enforcing: [
      "Gemini CLI runs a call whose hook has hung for a minute. The hook itself gives up, and blocks, before that.",
    ],
  },
  mcpClients: [
    {
      id: GEMINI_CLI.id,
      userFiles: () => [hookPath(null)],
      projectFiles: [".gemini/settings.json"],
      lists: [["mcpServers"]],
    },
  ],
};
