import { randomUUID } from "node:crypto";
import { createWriteStream, lstatSync, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { withDaemon } from "../../daemon/lifecycle/process.ts";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Stated } from "../../features/bundles/statements.ts";
import { verifyFile } from "../../features/verify/file.ts";
import { BUNDLE_FORMAT } from "../../receipt/bundle.ts";
import { MAX_DOCUMENT_BYTES } from "../../receipt/documents.ts";
import type { Database } from "../../store/database.ts";
import { provedRows, sequencesOfRotations, sequencesOfSession } from "../../store/queries/bundles.ts";
import { lastOfSession } from "../../store/queries/sessions.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { resolveSession, SESSION_OPTION, textOption } from "../options.ts";

/** The daemon hashes every receipt since the session began. */
const STATEMENT_TIMEOUT_MS = 30 * 60_000;

interface Contents extends Stated {
  session: string;
  withDetails: boolean;
}

/** The bundle's text, with one receipt on each line. */
async function* textOf(database: Database, contents: Contents): AsyncGenerator<string> {
  const { session, size, checkpoint, statement } = contents;
  let bytes = 0;
  async function* listOf(sequences: number[], withDetails: boolean): AsyncGenerator<string> {
    let separator = "\n";
    for await (const rows of provedRows(database, sequences, size)) {
      const lines = rows.map(({ body, inclusion, details }) => {
        const more = withDetails ? `,"details":${details}` : "";
        return `{"receipt":${body},"inclusion":${JSON.stringify(inclusion)}${more}}`;
      });
      const text = separator + lines.join(",\n");
      bytes += Buffer.byteLength(text);
      if (bytes > MAX_DOCUMENT_BYTES) {
        throw new Error(`A bundle is limited to ${MAX_DOCUMENT_BYTES / 1024 / 1024} MB. Use \`receipts export\`.`);
      }
      yield text;
      separator = ",\n";
    }
  }
  yield `${JSON.stringify({ format: BUNDLE_FORMAT, checkpoint, statement }, null, 2).slice(0, -2)},\n  "rotations": [`;
  yield* listOf(await sequencesOfRotations(database, size), false);
  yield '\n  ],\n  "receipts": [';
  yield* listOf(await sequencesOfSession(database, session, size), contents.withDetails);
  yield "\n  ]\n}\n";
}

/** The file appears only once it has been verified, as its reader will verify it. Returns how many receipts it has. */
async function writeVerified(path: string, text: AsyncIterable<string>): Promise<number> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await pipeline(text, createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }));
    const { flaw, receipts } = await verifyFile(draft, {});
    if (flaw)
      throw new Error(`The store does not give a sound bundle. ${flaw.message} Run \`receipts verify --full\`.`);
    renameSync(draft, path);
    return receipts;
  } catch (error) {
    throw codeOf(error)?.startsWith("E") ? new InputError(`${path} can't be written (${codeOf(error)}).`) : error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export const group: Group = "prove";

export default defineCommand({
  command: "bundle",
  describe: "Write one session's receipts to a file that a stranger can verify",
  builder: (yargs) =>
    yargs
      .options({
        session: { ...SESSION_OPTION, demandOption: true },
        output: { ...textOption("The file to write. Default: SESSION.bundle.json"), alias: "o" },
        details: { type: "boolean", default: false, describe: "Include details: redacted commands, paths and errors" },
      })
      .example("$0 bundle --session 3f2a --output session.json", "Then: receipts verify session.json --key signer.pem"),
  handler: ({ session: typed, output, details: withDetails }) =>
    withStore(async (database, paths) => {
      const session = await resolveSession(database, typed);
      if (!(await lastOfSession(database, session))) {
        throw new InputError(`No session's id starts with ${typed}. See \`receipts list\`.`);
      }
      const path = output ?? `${session.replace(/^-|[^\w-]/g, "_").slice(0, 80)}.bundle.json`;
      // The finished file is renamed into place, which would replace a device or a link.
      if (path === "-" || lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
        throw new InputError(`${path} is not a regular file. Name one with --output.`);
      }
      const stated = await withDaemon(paths, () =>
        callOnce<Stated>(paths.emitSocket, "statement", { session }, { timeoutMs: STATEMENT_TIMEOUT_MS }),
      );
      const receipts = await writeVerified(path, textOf(database, { ...stated, session, withDetails }));
      const what = `${counted(receipts, "receipt")} of session ${session}, ${withDetails ? "with" : "without"} details`;
      await print(
        printable(`Wrote ${what}, to ${path}.`),
        "Give its reader your key by another route: `receipts key show`.",
      );
    }),
});
