import { createPublicKey } from "node:crypto";
import { stat, writeFile } from "node:fs/promises";
import { readIfPresent } from "../../common/files.ts";
import { poll } from "../../common/poll.ts";
import { renameDurably, replaceFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { type Checkpoint, isCheckpointSignedBy, parseCheckpoint } from "../../receipt/checkpoint.ts";
import { keyFromPem } from "../../receipt/public-key.ts";
import { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";

const KEY_TIMEOUT_MS = 3000;

/** The copy gets its name only once it is whole. */
export async function copyDatabase(database: Database, to: string, mode: number): Promise<void> {
  const draft = `${to}.tmp`;
  await writeFile(draft, "", { mode, flag: "wx" });
  await database.copyTo(draft);
  await renameDurably(draft, to);
}

function hasSigned(privatePem: string, checkpoint: Checkpoint): boolean {
  try {
    const key = keyFromPem(createPublicKey(privatePem).export({ type: "spki", format: "pem" }).toString());
    return key !== undefined && isCheckpointSignedBy(checkpoint, key);
  } catch {
    return false;
  }
}

/** The key that signed the store's checkpoint. During a rotation it is in either file, and moves from next to current. */
async function keyInForce(paths: Paths, database: Database): Promise<string | undefined> {
  const checkpoint = parseCheckpoint((await extentOf(database)).head?.checkpoint ?? "");
  const pems = [paths.nextSigningKey, paths.signingKey].map((path) => readIfPresent(path) ?? "");
  return checkpoint && pems.find((pem) => hasSigned(pem, checkpoint));
}

/** Copies the store as of one moment, with the key that was in force at that moment. */
export async function copyStoreAndKey(paths: Paths, copy: Paths): Promise<void> {
  const mode = (await stat(paths.store)).mode & 0o777;
  const database = await Database.open(paths.store, "read");
  const tryToCopy = (): Promise<boolean> =>
    database.atOneMoment(async () => {
      const key = await keyInForce(paths, database);
      // A rotation may have ended since that moment, and deleted the key.
      if (key === undefined) return false;
      await replaceFile(copy.signingKey, key);
      await copyDatabase(database, copy.store, mode);
      return true;
    });
  if (await poll(tryToCopy, 10, KEY_TIMEOUT_MS).finally(() => database.close())) return;
  const finding = `no key in ${paths.private} signed the store's checkpoint, so the copy could not go on recording`;
  throw new Error(`No backup was made: ${finding}. Run \`receipts doctor\`.`);
}
