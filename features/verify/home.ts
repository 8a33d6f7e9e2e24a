import { existsSync } from "node:fs";
import { readIfPresent } from "../../common/files.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { keyFromPem } from "../../receipt/public-key.ts";
import { type Anchor, type Verification, Verifier } from "../../receipt/verifier.ts";
import { type AuditOptions, auditStore } from "../../store/audit/audit.ts";
import { checkSchema } from "../../store/audit/tables.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { openStore } from "../../store/schema.ts";
import { anchorsIn } from "./checkpoint-folder.ts";

export interface HomeAuditOptions extends Partial<Omit<AuditOptions, "path">> {
  /** Takes the place of `auditStore`, and says itself which tables it did not check. */
  check?: typeof auditStore;
}

/** What SQLite says of a file that was tampered with, as against one that it merely can't get at. */
const DAMAGE_CODES = new Set<string | undefined>(["SQLITE_CORRUPT", "SQLITE_NOTADB"]);

async function anchorsOfFolder(paths: Paths, database: Database, notes: string[]): Promise<Anchor[]> {
  if (!existsSync(paths.config)) return [];
  let folder: string | undefined;
  try {
    folder = (await import("../../daemon/config/parse.ts")).readConfig(paths.config).checkpoints.folder;
  } catch (error) {
    notes.push(`No checkpoint folder was used, since the configuration can't be read: ${messageOf(error)}`);
  }
  const origin = parseCheckpoint((await extentOf(database)).head?.checkpoint ?? "")?.origin;
  if (folder === undefined || origin === undefined) return [];
  const { anchors, otherChains } = anchorsIn(folder, origin);
  if (anchors.length === 0) notes.push(`${folder} has no checkpoint of this chain.`);
  if (otherChains > 0) notes.push(`${folder} also has checkpoints of ${otherChains} other chain(s). Expected?`);
  return anchors;
}

async function audit(paths: Paths, options: HomeAuditOptions): Promise<Verification> {
  const beside = parseCheckpoint(readIfPresent(paths.checkpoint) ?? "");
  const own = beside ? [{ name: "the checkpoint file beside the store", checkpoint: beside }] : [];
  const database = await openStore(paths.store);
  if (!database) {
    const loss = beside ? `, though the checkpoint file beside it covers ${beside.size} receipts` : "";
    throw new Flaw("empty", `The store in ${paths.home} is empty${loss}.`);
  }
  try {
    await checkSchema(database);
    const notes = beside ? [] : ["The checkpoint file beside the store is missing, so a cut WAL would not show."];
    const outside = [...(await anchorsOfFolder(paths, database, notes)), ...(options.anchors ?? [])];
    const key = options.key ?? keyFromPem(readIfPresent(paths.publicKey) ?? "");
    const anchors = [...outside, ...own];
    const result = await (options.check ?? auditStore)(database, {
      ...options,
      path: paths.store,
      full: options.full ?? false,
      key,
      anchors,
    });

    result.notes.push(...notes);
    if (result.signer && !options.key) result.signer.confirmed = false;
    const notChecked = [
      key && !options.key && "Who signed: the key came from the store's own folder. Pin a saved one with --key.",
      outside.length === 0 && "A rollback of the whole folder: that takes a saved checkpoint, with --checkpoint.",
      !options.full && !options.check && "The tables that `list` filters by: --full checks those, and every signature.",
    ];
    if (result.valid) result.notChecked.push(...notChecked.filter((item) => typeof item === "string"));
    return result;
  } finally {
    await database.close();
  }
}

/** Verifies a home's store against its first key, the checkpoint file beside it, and the configured checkpoint folder. */
export async function auditHome(paths: Paths, options: HomeAuditOptions = {}): Promise<Verification> {
  try {
    return await audit(paths, options);
  } catch (error) {
    const isDamage = DAMAGE_CODES.has(codeOf(error));
    if (!(error instanceof Flaw) && !isDamage) throw error;
    const flaw = error instanceof Flaw ? error : new Flaw("malformed", `The store is damaged: ${messageOf(error)}.`);
    return new Verifier({ full: true }).result(flaw);
  }
}
