import type { CommandModule, InferredOptionTypes, Options } from "yargs";
import { homePaths } from "../../emitter-sdk/paths.ts";
import type { AgentHook } from "../../hosts/agent-hook.ts";
import type { SetupOptions } from "../../setup/agents/set-up.ts";
import { defineCommand } from "../command.ts";
import { textOption } from "../options.ts";

/** None is global, since `setup mcp` has options of its own. */
export const AGENT_OPTIONS = {
  project: { ...textOption("Record only the project in this folder"), global: false },
  start: {
    type: "boolean",
    default: true,
    describe: "Keep the daemon running. With --no-start, that is up to you",
    global: false,
  },
  print: { type: "boolean", describe: "Print the hooks, and change nothing", conflicts: "remove", global: false },
  remove: { type: "boolean", describe: "Take the hooks out again. Receipts are kept", global: false },
  content: {
    type: "boolean",
    describe: "Keep prompts, replies and diffs for 30 days. Default: in a new home",
    global: false,
  },
  enforce: {
    type: "boolean",
    describe: "Stop the calls that the policy objects to, until --no-enforce",
    global: false,
  },
  lessons: { type: "boolean", describe: "Learn from verified work, until --no-lessons", global: false },
  http: { type: "boolean", describe: "Use HTTP hooks, which spawn nothing, until --no-http", global: false },
} satisfies Record<string, Options>;

export async function runSetup({ remove, ...options }: SetupOptions & { remove?: boolean }): Promise<void> {
  if (remove) await (await import("../../setup/agents/remove.ts")).removeAgents(homePaths(), options);
  else await (await import("../../setup/agents/set-up.ts")).setUpAgents(homePaths(), options);
}

export function agentCommand({
  id,
  title,
}: AgentHook): CommandModule<object, InferredOptionTypes<typeof AGENT_OPTIONS>> {
  return defineCommand({
    command: id,
    describe: `Add the hooks to ${title}, and start the daemon`,
    builder: (yargs) =>
      yargs
        .options(AGENT_OPTIONS)
        .example(`$0 setup ${id}`, "Record all of your sessions")
        .example(`$0 setup ${id} --project .`, "Record this project's"),
    handler: (options) => runSetup({ ...options, agent: id }),
  });
}
