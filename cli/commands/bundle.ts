import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { writeBundle } from "../../features/bundles/index.ts";
import { lastOfSession } from "../../store/queries/sessions.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { LAYER_OPTIONS, layersIn, resolveSession, SESSION_OPTION, textOption } from "../options.ts";

export const group: Group = "prove";

export default defineCommand({
  command: "bundle",
  describe: "Write one session's receipts to a file that a stranger can verify",
  builder: (yargs) =>
    yargs
      .options({
        session: { ...SESSION_OPTION, demandOption: true },
        output: { ...textOption("The file to write. Default: SESSION.bundle.json"), alias: "o" },
        ...LAYER_OPTIONS,
      })
      .example("$0 bundle --session 3f2a --output session.json", "Then: receipts verify session.json --key signer.pem"),
  handler: ({ session: typed, output, ...options }) =>
    withStore(async (database, paths) => {
      const session = await resolveSession(database, typed);
      if (!(await lastOfSession(database, session))) {
        throw new InputError(`No session's id starts with ${typed}. See \`receipts list\`.`);
      }
      const path = output ?? `${session.replace(/^-|[^\w-]/g, "_").slice(0, 80)}.bundle.json`;
      const layers = layersIn(options);
      const receipts = await writeBundle(database, paths, { session, layers, output: path });
      const what = `${counted(receipts, "receipt")} of session ${session}, ${layers.length > 0 ? `with ${layers.join(" and ")}` : "without details"}`;
      await print(
        printable(`Wrote ${what}, to ${path}.`),
        "Give its reader your key by another route: `receipts key show`.",
      );
    }),
});
