import { isConfirmed } from "../../common/confirm.ts";
import { InputError } from "../../common/errors.ts";
import { columns, jsonBlock, print, printable } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { type Approved, obstacleTo } from "../../daemon/gate/approvals.ts";
import { command, withDaemon } from "../../daemon/lifecycle/process.ts";
import { LIMITS } from "../../daemon/policy/limits.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { exceptionFor } from "../../features/replay/exception.ts";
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
    ...(verdict?.taint ? [["Goes back to", `the result in receipt ${verdict.taint.sequence}`]] : []),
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
  describe: "Let a call that the gate stopped through once, or lift its rule for the session",
  builder: (yargs) =>
    yargs
      .positional("id", {
        type: "number",
        demandOption: true,
        coerce: wholeNumber("The ID"),
        describe: "The sequence of the stopped call's receipt, which the gate's reason gives",
      })
      .options({ session: { type: "boolean", describe: "Lift the rule that stopped it for the rest of its session" } })
      .example("$0 approve 412", "Then have the agent make the same call again")
      .example("$0 approve 412 --session", "That rule stops nothing more in that session"),
  async handler({ id, session = false }) {
    const entry = await withStore((database) => entryAt(database, id));
    const obstacle = obstacleTo(entry, id, session);
    if (!entry || obstacle) throw new Error(obstacle);
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new InputError(`Approving needs a person at a terminal. Run \`receipts approve ${id}\` in one.`);
    }
    await print(...describe(entry));
    const question = session
      ? `Lift ${entry.receipt.issuer.runtime.verdict?.rule} for every call in the rest of that session?`
      : `Let exactly this call through, once, in the next ${LIMITS.approvalMs / 60_000} minutes?`;
    if (!(await isConfirmed(`${printable(question)} [y/N] `))) throw new Error("Nothing was approved.");
    const paths = homePaths();
    const request = { sequence: id, scope: session ? "session" : undefined };
    const { sequence, expires } = await withDaemon(paths, () => command<Approved>(paths, "approve", request));
    const until = expires ? localTime(expires) : "that session ends";
    const exception = exceptionFor(entry, paths);
    await print(
      `Approved in receipt ${sequence}, until ${until}. Have the agent make the same call again.`,
      "Only with `receipts setup --system` is an approval proof of a person: otherwise any of your processes could give one.",
      ...["", `To lift the rule for calls like this for good, add this to ${paths.config}:`, "", ...exception].map(
        printable,
      ),
    );
  },
});
