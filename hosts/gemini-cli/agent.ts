import { failure, type Problem } from "../../common/findings.ts";
import type { Agent, Project } from "../agent.ts";
import { isOurs } from "../hook-file.ts";
import { hooksIn, mergedList, readSettings, switchedOff } from "../obstacles.ts";
import { GEMINI_CLI } from "./hook.ts";
import { geminiFolder, hookPath, openHooks, settingsPaths } from "./settings.ts";
import { TRUST_SWITCH, trustPath, untrustedFolders } from "./trust.ts";

function obstacles(project: Project): Problem[] {
  const files = readSettings(settingsPaths(project));
  const ours = hooksIn(settingsPaths(project), openHooks).filter(isOurs);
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
