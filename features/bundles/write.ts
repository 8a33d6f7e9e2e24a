import { existsSync, statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../../common/errors.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { withDaemon } from "../../daemon/lifecycle/process.ts";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { BUNDLE_FORMAT } from "../../receipt/bundle.ts";
import { type Layer, membersOf } from "../../receipt/layers.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { withContent } from "../../store/content.ts";
import type { Database } from "../../store/database.ts";
import { entriesOfEvents } from "../../store/entries.ts";
import { provedRows, sequencesOfRotations, sequencesOfSessions } from "../../store/queries/bundles.ts";
import { verifyFile } from "../verify/index.ts";
import { catchUpWitnesses, cosignedCheckpoints, witnessedFor } from "../witnesses/index.ts";
import type { SignedCount } from "./statements.ts";

/** The daemon hashes every receipt since the session began. */
const STATEMENT_TIMEOUT_MS = 30 * 60_000;

export interface BundleRequest {
  sessions: string[];
  layers: readonly Layer[];
  output: string;
}

async function sequencesOfVouches(database: Database, size: number): Promise<number[]> {
  const sequences = (await entriesOfEvents(database, ["vouch"])).map(({ receipt }) => sequenceOf(receipt));
  return sequences.filter((sequence) => sequence <= size);
}

/** The bundle's text, with one receipt on each line. The receipts come last, so that a reader need not hold them. */
async function* textOf(
  database: Database,
  { sessions, layers }: BundleRequest,
  { size, checkpoint, statement }: SignedCount,
  cosigned: ReturnType<typeof cosignedCheckpoints>,
): AsyncGenerator<string> {
  async function* listOf(sequences: number[], shown: readonly Layer[]): AsyncGenerator<string> {
    let separator = "\n";
    for await (const rows of provedRows(database, sequences, size)) {
      if (shown.includes("content")) await withContent(database, rows);
      const lines = rows.map(
        (row) => `{"receipt":${row.body},"inclusion":${JSON.stringify(row.inclusion)}${membersOf(row, shown)}}`,
      );
      yield separator + lines.join(",\n");
      separator = ",\n";
    }
  }
  const witnessed = cosigned.length > 0 ? await witnessedFor(database, cosigned, size) : undefined;
  yield `${JSON.stringify({ format: BUNDLE_FORMAT, checkpoint, statement, witnessed }, null, 2).slice(0, -2)},\n  "rotations": [`;
  yield* listOf(await sequencesOfRotations(database, size), []);
  const vouches = await sequencesOfVouches(database, size);
  if (vouches.length > 0) {
    yield '\n  ],\n  "vouches": [';
    yield* listOf(vouches, []);
  }
  yield '\n  ],\n  "receipts": [';
  yield* listOf(await sequencesOfSessions(database, sessions, size), layers);
  yield "\n  ]\n}\n";
}

function checkOutput(path: string): void {
  if (!existsSync(dirname(path))) throw new InputError(`${path} can't be written: its folder does not exist.`);
  // The finished file is renamed into place, which would replace a device.
  if (path === "-" || (existsSync(path) && !statSync(path).isFile())) {
    throw new InputError(`${path} is not a regular file. Name one with --output.`);
  }
}

/** The file appears only once it has been verified, as its reader will verify it. Returns how many receipts it has. */
export async function writeBundle(database: Database, paths: Paths, request: BundleRequest): Promise<number> {
  const { sessions, output } = request;
  checkOutput(output);
  const { count, cosigned } = await withDaemon(paths, async () => {
    await catchUpWitnesses(paths);
    // Read first, so that none is newer than the count.
    const cosigned = cosignedCheckpoints(paths);
    const options = { timeoutMs: STATEMENT_TIMEOUT_MS };
    const session = sessions.length === 1 ? sessions[0] : sessions;
    return { cosigned, count: await callOnce<SignedCount>(paths.emitSocket, "statement", { session }, options) };
  });
  let written = 0;
  try {
    await replaceFile(output, textOf(database, request, count, cosigned), 0o600, async (draft) => {
      const { flaw, receipts } = await verifyFile(draft);
      if (flaw)
        throw new Error(`The store does not give a sound bundle. ${flaw.message} Run \`receipts verify --full\`.`);
      // A file that is replaced would otherwise keep its mode.
      await chmod(draft, 0o600);
      written = receipts;
    });
  } catch (error) {
    throw codeOf(error)?.startsWith("E") ? new InputError(`${output} can't be written (${codeOf(error)}).`) : error;
  }
  return written;
}
