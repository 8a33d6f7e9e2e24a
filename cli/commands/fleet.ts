import type { Argv, InferredOptionTypes } from "yargs";
import { counted, print } from "../../common/terminal.ts";
import { parseTime } from "../../common/time.ts";
import { command, daemonStatus } from "../../daemon/lifecycle/process.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { FLEET } from "../../features/fleet/limits.ts";
import { defineCommand } from "../command.ts";
import { FILTER_OPTIONS, FILTER_PARSING, LIMIT_OPTIONS, limitIn, searchIn } from "../filters.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, PERIOD_OPTIONS, resolveSession, single, textOption, wholeNumber } from "../options.ts";

const auditing = (): Promise<typeof import("../../features/fleet/audit.ts")> => import("../../features/fleet/audit.ts");
const enrolment = (): Promise<typeof import("../../features/fleet/enrolment.ts")> =>
  import("../../features/fleet/enrolment.ts");

const QUIET_OPTION = {
  "quiet-after": {
    ...textOption("How long a silence makes a machine quiet, such as 12h or 4d"),
    default: FLEET.quietAfter,
    coerce: (text: string): number => parseTime(single(text)),
  },
};

function withMachine(yargs: Argv): Argv<{ machine: string }> {
  return yargs.positional("machine", { type: "string", demandOption: true, describe: "Its name or id" });
}

const SEARCH_OPTIONS = {
  ...FILTER_OPTIONS,
  ...LIMIT_OPTIONS,
  json: { type: "boolean", describe: "Print JSON Lines" },
} as const;

async function search(given: InferredOptionTypes<typeof SEARCH_OPTIONS>): Promise<void> {
  const { session, ...wanted } = searchIn(given);
  const { searchFleet } = await import("../../features/fleet/search.ts");
  await searchFleet(async (store) => ({ ...wanted, session: session && (await resolveSession(store, session)) }), {
    limit: limitIn(given),
    json: given.json,
  });
}

async function resend(): Promise<void> {
  const paths = homePaths();
  if (!(await daemonStatus(paths)))
    throw new Error("The daemon is not running. Start it with `receipts daemon start`.");
  const { receipts } = await command<{ receipts: number }>(paths, "resend");
  await print(
    `The daemon is sending its ${counted(receipts, "receipt")} again. See \`receipts daemon status --json\`.`,
  );
}

export const group: Group = "prove";

export default defineCommand({
  command: "fleet",
  describe: "Verify and report across the chains that a team's machines forward to NATS",
  builder: (yargs) =>
    yargs
      .command(
        ["report", "$0"],
        "Verify what is new in the stream, and report on every machine",
        (inner: Argv) => inner.options({ ...PERIOD_OPTIONS, ...QUIET_OPTION, json: JSON_OPTION }),
        async (options) => (await auditing()).audit(options),
      )
      .command(
        "search",
        "List the calls of every machine, with the filters of `list`",
        (inner: Argv) => inner.parserConfiguration(FILTER_PARSING).options(SEARCH_OPTIONS),
        search,
      )
      .command(
        "events",
        "Print each verified receipt as a line of flat JSON, for a SIEM",
        (inner: Argv) =>
          inner.options({
            cursor: { ...textOption("Only those after the line that had this cursor"), alias: "after" },
            "cursor-file": { ...textOption("Go on from the cursor in this file, and update it"), conflicts: "cursor" },
          }),
        async (options) => (await import("../../features/fleet/events.ts")).printEvents(options),
      )
      .command(
        "trim",
        "Drop what the reader keeps of old receipts and finished jobs",
        (inner: Argv) =>
          inner.options({
            before: {
              ...textOption("A time, such as 90d or 2027-01-31"),
              demandOption: true,
              coerce: (text: string): number => parseTime(single(text)),
            },
          }),
        async ({ before }) => (await import("../../features/fleet/trim.ts")).trim(before),
      )
      .command(
        "init",
        "Create the stream on the server",
        (inner: Argv) =>
          inner.options({
            replicas: {
              type: "number",
              default: 1,
              coerce: wholeNumber("--replicas"),
              describe: "Copies in a cluster",
            },
            "keep-days": { type: "number", coerce: wholeNumber("--keep-days"), describe: "Default: for ever" },
          }),
        async ({ replicas, keepDays }) => (await auditing()).createStream(replicas, keepDays),
      )
      .command(
        ["enrol <keys..>", "enroll"],
        "Trust machines' keys, as `receipts key show` prints them, or a team's",
        (inner: Argv) =>
          inner.positional("keys", { type: "string", array: true, demandOption: true, describe: "PEM files" }).options({
            name: textOption("The machine's name. Default: its file's"),
            team: { type: "boolean", describe: "It is a team's key: trust the jobs and machines that it vouches for" },
          }),
        async ({ keys, name, team }) => (await enrolment()).enrolKeys(keys, name, team),
      )
      .command(
        "accept <machine>",
        "Stop a machine's present findings from failing the report",
        (inner: Argv) => withMachine(inner).options(QUIET_OPTION),
        async ({ machine, quietAfter }) => (await enrolment()).acceptFindings(machine, quietAfter),
      )
      .command("remove <machine>", "Stop trusting a machine's key", withMachine, async ({ machine }) =>
        (await enrolment()).removeMachine(machine),
      )
      .command(
        "export <machine>",
        "Print the receipts that a machine signed and sent, as JSON Lines",
        (inner: Argv) =>
          withMachine(inner).options({
            details: { type: "boolean", default: false, describe: "With those that it sent" },
          }),
        async ({ machine, details }) => (await auditing()).exportMachine(machine, details),
      )
      .command("resend", "On a machine: forward its whole chain again", {}, resend)
      .example("$0 fleet enrol keys/*.pem", "Each machine is named after its file")
      .example("$0 fleet --since 7d", "This week's activity, and every finding")
      .example("$0 fleet search --host evil.example --since 30d", "Who contacted it"),
  handler() {},
});
