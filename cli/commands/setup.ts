import { InputError } from "../../common/errors.ts";
import { AGENTS } from "../../hosts/agents.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { textOption } from "../options.ts";
import { AGENT_OPTIONS, agentCommand, runSetup } from "./setup-agent.ts";
import mcp from "./setup-mcp.ts";

const ONLY_HERE = { global: false };

export const group: Group = "start";

export default defineCommand({
  command: "setup",
  describe: "Start recording the tool calls of each agent that is installed, or of one",
  builder: (yargs) =>
    yargs
      .command(AGENTS.map(agentCommand))
      .command(mcp)
      .options({
        ...AGENT_OPTIONS,
        system: { type: "boolean", describe: "As root: run the daemon as an OS user of its own", ...ONLY_HERE },
        user: { ...textOption("With --system: the user to audit. Default: the one who ran sudo"), ...ONLY_HERE },
        managed: {
          type: "boolean",
          describe: "With --system: put the hooks where the user can't remove them, until --no-managed",
          ...ONLY_HERE,
        },
        root: { ...textOption("With --system: install under this folder, and start no service"), ...ONLY_HERE },
      })
      .example("$0 setup", "Record every agent that you have")
      .example("$0 setup --remove", "Take out every hook that setup has added")
      .example("sudo $0 setup --system", "Keep the key and the store out of the agent's reach"),
  async handler({ system, ...options }) {
    const foreign = system
      ? (["project", "print", "content", "enforce", "lessons", "http"] as const)
      : (["user", "root", "managed"] as const);
    const misplaced = foreign.find((name) => options[name] !== undefined);
    if (misplaced) throw new InputError(`--${misplaced} ${system ? "does not go with" : "needs"} --system.`);
    if (!system) return runSetup(options);
    const { removeSystem, setUpSystem } = await import("../../setup/system/set-up.ts");
    await (options.remove ? removeSystem : setUpSystem)(options);
  },
});
