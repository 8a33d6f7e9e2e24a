import { InputError } from "../../common/errors.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { textOption } from "../options.ts";
import claudeCode from "./setup-claude-code.ts";
import mcp from "./setup-mcp.ts";

const load = (): Promise<typeof import("../../setup/system.ts")> => import("../../setup/system.ts");

const ONLY_HERE = { global: false };

export const group: Group = "start";

export default defineCommand({
  command: "setup",
  describe: "Start recording an agent's tool calls",
  builder: (yargs) =>
    yargs
      .command(claudeCode)
      .command(mcp)
      .options({
        system: { type: "boolean", describe: "As root: run the daemon as an OS user of its own", ...ONLY_HERE },
        user: { ...textOption("With --system: the user to audit. Default: the one who ran sudo"), ...ONLY_HERE },
        root: { ...textOption("With --system: install under this folder, and start no service"), ...ONLY_HERE },
        remove: { type: "boolean", describe: "With --system: stop and remove the service", ...ONLY_HERE },
      })
      .example("$0 setup claude-code", "Record Claude Code")
      .example("sudo $0 setup --system", "Keep the key and the store out of the agent's reach"),
  async handler({ system, remove, ...options }) {
    if (!system) throw new InputError("Name what to set up, as in `receipts setup claude-code`. See --help.");
    const { removeSystem, setUpSystem } = await load();
    await (remove ? removeSystem : setUpSystem)(options);
  },
});
