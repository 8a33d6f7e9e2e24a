import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { backUp } from "../../features/backup/index.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "prove";

export default defineCommand({
  command: "backup <dir>",
  describe: "Copy the whole home to a new folder, also while the daemon runs",
  builder: (yargs) =>
    yargs
      .positional("dir", { type: "string", demandOption: true, describe: "A new or empty folder" })
      .example("$0 backup ~/backups/receipts-monday", "To restore it, stop the daemon and put it in the home's place"),
  handler: ({ dir }) =>
    withStore(async (_database, paths) => {
      if (dir === "") throw new InputError("The folder's name is empty.");
      const { folder, verification, leftOut } = await backUp(paths, dir);
      const { flaw, receipts } = verification;
      const lines = [
        flaw ? `Copied the home to ${folder}.` : `Copied and verified ${counted(receipts, "receipt")}, in ${folder}.`,
        "It holds the signing key and all details, and `receipts forget` does not reach it. Keep it private.",
        ...leftOut.map((path) => `Left out, since it is no file that this user can read: ${path}`),
      ];
      await print(...lines.map(printable));
      if (flaw) throw new Error(`The copy is kept, but its chain does not hold. ${flaw.message}`);
    }),
});
