import type { Argv } from "yargs";
import { InputError } from "../../common/errors.ts";
import { counted, jsonLine, print, printable } from "../../common/terminal.ts";
import { command, withDaemon } from "../../daemon/lifecycle/process.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import type { Accepted } from "../../features/mcp/changed-tools.ts";
import { changesIn, linesOf, type ToolChange } from "../../features/mcp/changes-view.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";

interface Selection {
  server?: string;
  tool?: string;
  all?: boolean;
}

const readChanges = (): Promise<ToolChange[]> => withStore(changesIn, () => []);

async function show(json = false): Promise<void> {
  const changes = await readChanges();
  for (const change of changes) await print(...(json ? [jsonLine(change)] : [...linesOf(change), ""]));
  if (json) return;
  const advice = "Accept with `receipts tools accept SERVER [TOOL]`, or stop using the server.";
  await print(changes.length === 0 ? "No MCP tool has changed." : `${counted(changes.length, "change")}. ${advice}`);
}

async function accept({ server, tool, all = false }: Selection): Promise<void> {
  if (all === (server !== undefined)) throw new InputError("Name a server, or give --all.");
  const chosen = (await readChanges()).filter(
    (change) => all || (change.server === server && (tool === undefined || change.tool === tool)),
  );
  if (chosen.length === 0) {
    if (all) return print("No MCP tool has changed.");
    throw new Error(`${[server, tool].join(" ").trim()} has no change to accept. See \`receipts tools\`.`);
  }
  const [paths, sequences] = [homePaths(), chosen.map(({ sequence }) => sequence)];
  const { accepted } = await withDaemon(paths, () => command<Accepted>(paths, "accept-tools", { sequences }));
  for (const change of chosen.filter(({ sequence }) => accepted.includes(sequence))) {
    await print(printable(`Accepted ${change.tool} of ${change.server}, as receipt ${change.sequence} has it.`));
  }
}

export const group: Group = "gate";

export default defineCommand({
  command: "tools",
  describe: "Show MCP tools that are new or have changed, and accept them",
  builder: (yargs) =>
    yargs
      .command(
        "accept [server] [tool]",
        "Pin the changed tools of a server as they are now",
        (inner: Argv) =>
          inner
            .positional("server", { type: "string" })
            .positional("tool", { type: "string" })
            .options({ all: { type: "boolean", describe: "Those of every server" } }),
        accept,
      )
      .options({ json: { type: "boolean", global: false, describe: "Print JSON Lines" } })
      .example("$0 tools", "What has changed, before and after")
      .example("$0 tools accept github", "After an upgrade that you meant"),
  handler: ({ json }) => show(json),
});
