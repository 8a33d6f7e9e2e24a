import { isConfirmed } from "../../common/confirm.ts";
import { InputError } from "../../common/errors.ts";
import { columns, jsonBlock, print, printable } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { type Approved, obstacleTo } from "../../daemon/gate/approvals.ts";
import { command, withDaemon } from "../../daemon/lifecycle/process.ts";
import { LIMITS } from "../../daemon/policy/limits.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import type { Entry } from "../../receipt/types.ts";
import { entryAt } from "../../store/entries.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { wholeNumber } from "../options.ts";

/** All that is kept of the arguments is shown, uncut: the danger may be in a command's last line. */
function describe({ receipt, details }: Entry): string[] {
  const { tool_name: tool = "", verdict } = receipt.issuer.runtime;
  const rows = [
    ["Stopped", localTime(receipt.credentialSubject.action.timestamp)],
    ["Rule", `${verdict?.rule} (${verdict?.decision})`],
    ...(verdict?.taint ? [["Copied from", `the untrusted result in receipt ${verdict.taint.sequence}`]] : []),
    ["Folder", details?.cwd ?? "unknown"],
    ["Tool", tool],
  ];
  return [
    ...columns(rows.map((row) => row.map(printable))),
    details?.sealed ? "Its arguments are sealed." : jsonBlock(details?.input ?? {}),
  ];
}

export const group: Group = "gate";

export default defineCommand({
  command: "approve <id>",
  describe: "Let a call that the gate stopped through, once",
  builder: (yargs) =>
    yargs
      .positional("id", {
        type: "number",
        demandOption: true,
        coerce: wholeNumber("The ID"),
        describe: "The sequence of the stopped call's receipt, which the gate's reason gives",
      })
      .example("$0 approve 412", "Then have the agent make the same call again"),
  async handler({ id }) {
    const entry = await withStore((database) => entryAt(database, id));
    const obstacle = obstacleTo(entry, id);
    if (!entry || obstacle) throw new Error(obstacle);
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new InputError(`Approving needs a person at a terminal. Run \`receipts approve ${id}\` in one.`);
    }
    await print(...describe(entry));
    if (
      !(await isConfirmed(
        `Let exactly this call through, once, in the next ${LIMITS.approvalMs / 60_000} minutes? [y/N] `,
      ))
    ) {
      throw new Error("Nothing was approved.");
    }
    const paths = homePaths();
    const { sequence, expires } = await withDaemon(paths, () => command<Approved>(paths, "approve", { sequence: id }));
    await print(
      `Approved in receipt ${sequence}, until ${localTime(expires)}. Have the agent make the same call again.`,
      "Only with `receipts setup --system` is an approval proof of a person: otherwise any of your processes could give one.",
    );
  },
});
