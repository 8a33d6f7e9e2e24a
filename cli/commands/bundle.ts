import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { writeBundle } from "../../features/bundles/index.ts";
import { awaitLooks } from "../../features/changes/index.ts";
import { sessionsBehind } from "../../features/review/index.ts";
import type { Database } from "../../store/database.ts";
import { lastOfSession } from "../../store/queries/sessions.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { LAYER_OPTIONS, layersIn, resolveSession, SESSION_OPTION, sessionOrLatest, textOption } from "../options.ts";

/** With none typed, the latest. */
async function sessionNamed(database: Database, typed: string | undefined): Promise<string> {
  if (typed === undefined) return sessionOrLatest(database, undefined);
  const session = await resolveSession(database, typed);
  if (await lastOfSession(database, session)) return session;
  throw new InputError(`No session's id starts with ${typed}. See \`receipts list\`.`);
}

export const group: Group = "prove";

export default defineCommand({
  command: "bundle",
  describe: "Write whole sessions to a file that a stranger can verify",
  builder: (yargs) =>
    yargs
      .options({
        session: SESSION_OPTION,
        last: { type: "boolean", describe: "The latest session" },
        commits: textOption("The sessions behind this range of the clone that you are in, with their details"),
        output: {
          ...textOption("The file to write. Default: SESSION.bundle.json, or commits.bundle.json"),
          alias: "o",
        },
        ...LAYER_OPTIONS,
      })
      .example("$0 bundle --session 3f2a --output session.json", "Then: receipts verify session.json --key signer.pem")
      .example("$0 bundle --commits main..HEAD", "The evidence for a pull request"),
  async handler({ session: typed, last, commits, output, details, content }) {
    if ([typed, last || undefined, commits].filter((choice) => choice !== undefined).length !== 1)
      throw new InputError("Say what to bundle, with one of --session ID, --last and --commits RANGE.");
    if (commits !== undefined && details === false)
      throw new InputError("--commits needs the details: they have the paths and git ids.");
    await withStore(async (database, paths) => {
      await awaitLooks(paths);
      const sessions =
        commits === undefined
          ? [await sessionNamed(database, typed)]
          : await sessionsBehind(database, process.cwd(), commits);
      const name = commits === undefined ? sessions.join() : "commits";
      const path = output ?? `${name.replace(/^-|[^\w-]/g, "_").slice(0, 80)}.bundle.json`;
      const layers = layersIn({ content, details: details || commits !== undefined });
      const receipts = await writeBundle(database, paths, { sessions, layers, output: path });
      const whose = sessions.length === 1 ? `session ${sessions.join()}` : counted(sessions.length, "session");
      const kept = layers.length > 0 ? `with ${layers.join(" and ")}` : "without details";
      await print(
        printable(`Wrote ${counted(receipts, "receipt")} of ${whose}, ${kept}, to ${path}.`),
        "Give its reader your key by another route: `receipts key show`.",
      );
    });
  },
});
