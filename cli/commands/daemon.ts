import { existsSync } from "node:fs";
import { counted, jsonLine, print, printable } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import type { DaemonStatus } from "../../daemon/lifecycle/control.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { unsignedNotes } from "../../features/gaps/journal.ts";
import { runDaemon } from "../bundles.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION } from "../options.ts";

const processes = (): Promise<typeof import("../../daemon/lifecycle/process.ts")> =>
  import("../../daemon/lifecycle/process.ts");

const starting = (): Promise<typeof import("../../setup/service/start.ts")> => import("../../setup/service/start.ts");

interface Flags {
  json?: boolean;
  unlessStopped?: boolean;
}

function describeStatus(status: DaemonStatus): string[] {
  const { pid, version, startedAt, receipts, gaps, recovered } = status;
  const problems = Object.entries(status).filter(([name, value]) => name.endsWith("Problem") && value !== undefined);
  return [
    `The daemon is running: process ${pid}, version ${version}, since ${localTime(startedAt)}.`,
    `${counted(receipts, "receipt")}, ${counted(Number(gaps), "gap")}, ${Number(recovered)} recovered.`,
    ...problems.map(
      ([, problem]) => `Problem: ${printable(typeof problem === "string" ? problem : jsonLine(problem))}`,
    ),
  ];
}

const ACTIONS = {
  run: runDaemon,
  async start({ unlessStopped }: Flags): Promise<void> {
    if (unlessStopped && existsSync(homePaths().stopped)) {
      return print("The daemon was stopped with `receipts daemon stop`, and has not been started.");
    }
    const { startAsSetUp } = await starting();
    const { status, started } = await startAsSetUp(homePaths());
    await print(`The daemon ${started ? "has started" : "is already running"}, as process ${status.pid}.`);
  },
  async stop(): Promise<void> {
    const wasRunning = await (await starting()).stopForGood(homePaths());
    await print(wasRunning ? "The daemon has stopped." : "The daemon is not running.");
    const { undeliveredIn } = await import("../../features/outbox/index.ts");
    for (const { section, receipts } of wasRunning ? await undeliveredIn(homePaths()) : []) {
      await print(
        `[${section}] still lacks ${counted(receipts, "receipt")}. Run \`receipts daemon start\` to go on sending.`,
      );
      process.exitCode = 1;
    }
  },
  async status({ json }: Flags): Promise<void> {
    const paths = homePaths();
    const status = await (await processes()).daemonStatus(paths);
    const unsigned = unsignedNotes(paths);
    if (!status) process.exitCode = 1;
    if (json)
      await print(jsonLine({ running: status !== undefined, home: paths.home, ...status, unsignedGaps: unsigned }));
    else if (status) await print(...describeStatus(status), `Home: ${paths.home}`);
    else {
      const waiting = unsigned > 0 ? ` ${counted(unsigned, "gap")} in the journal will be signed then.` : "";
      await print(`The daemon is not running for ${paths.home}. Start it with \`receipts daemon start\`.${waiting}`);
    }
  },
};

export const group: Group = "start";

export default defineCommand({
  command: "daemon <action>",
  describe: "Run, start, stop or ask after the daemon, which signs and stores receipts",
  builder: (yargs) =>
    yargs
      .positional("action", { choices: ["run", "start", "stop", "status"] as const, demandOption: true })
      .options({
        json: JSON_OPTION,
        "unless-stopped": { type: "boolean", describe: "With start: do nothing if `daemon stop` stopped it" },
      })
      .example("$0 daemon start", "Start it in the background")
      .example("$0 daemon run", "Stay in the foreground, as under a service manager"),
  handler: ({ action, ...flags }) => ACTIONS[action](flags),
});
