import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { failure, type Problem } from "../../common/findings.ts";
import type { Agent, AgentEvent, Project } from "../agent.ts";
import { OPENCODE } from "./hook.ts";
import { PluginFile } from "./plugin-file.ts";

const CONFIG_NAMES = ["opencode.json", "opencode.jsonc"];

const folder = (): string => resolve(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");

function hookPath(project: Project): string {
  return join(project === null ? folder() : join(project, ".opencode"), "plugins", "tool-receipts.js");
}

const hookPaths = (project: Project): string[] => [...new Set([hookPath(null), hookPath(project)])];

/** One of the plugin's own functions, or something that reaches it through `event`. */
const call = (name: string, role?: AgentEvent["role"]): AgentEvent => ({ name, role, argument: name });
const event = (name: string, role?: AgentEvent["role"]): AgentEvent => ({ name, role, argument: "event" });

function isAltered(path: string): boolean {
  try {
    return new PluginFile(path).isAltered;
  } catch {
    return true;
  }
}

/** A plugin that does not parse is skipped in silence. */
function obstacles(project: Project): Problem[] {
  const problems = hookPaths(project)
    .filter(isAltered)
    .map((path) => {
      const fix = `Run \`receipts setup opencode${path === hookPath(null) ? "" : " --project ."}\`.`;
      return failure(`${path} is not this version's plugin, and may not run.`, fix);
    });
  if (/^(1|true)$/i.test(process.env.OPENCODE_PURE ?? "")) {
    problems.push(failure("OPENCODE_PURE is set, so OpenCode loads no plugin.", "Unset it."));
  }
  return problems;
}

export const agent: Agent = {
  ...OPENCODE,
  programs: ["opencode"],
  folder,
  folderVariable: "XDG_CONFIG_HOME",
  events: [
    event("session.created", "session-start"),
    call("chat.message"),
    call("tool.execute.before", "before-call"),
    call("tool.execute.after"),
    event("message.part.updated"),
    event("session.idle", "turn-end"),
    call("dispose", "session-end"),
  ],
  options: ["enforce", "lessons"],
  runsSameHookOnce: false,
  hookPath,
  // A plugin heeds only its first hook's reply.
  jobHookPath: () => join(folder(), "plugins", "tool-receipts-job.js"),
  hookPaths,
  openHooks: (path) => new PluginFile(path),
  decisiveFiles: (project) => hookPaths(project).map((path) => ({ path })),
  obstacles,
  advice: { enforcing: ["`opencode --pure` loads no plugin. Its calls are neither recorded nor judged."] },
  mcpClients: [
    {
      id: OPENCODE.id,
      userFiles: () => CONFIG_NAMES.map((name) => join(folder(), name)),
      projectFiles: [...CONFIG_NAMES.map((name) => `.opencode/${name}`), ...CONFIG_NAMES],
      lists: [["mcp"]],
    },
  ],
};
