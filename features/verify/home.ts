import { existsSync } from "node:fs";
import { readIfPresent } from "../../common/files.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { keyFromPem } from "../../receipt/public-key.ts";
import { type NamedCheckpoint, type Verification, Verifier, withFlaw } from "../../receipt/verifier.ts";
import { type Audited, type AuditOptions, auditStore } from "../../store/audit/audit.ts";
import { checkSchema } from "../../store/audit/tables.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { openStore } from "../../store/open.ts";
import { checkpointIn, checkpointsIn } from "./checkpoint-folder.ts";

export interface HomeAuditOptions extends Partial<Omit<AuditOptions, "path">> {
  /** Leaves out the configured checkpoint folder, which goes on past a backup. */
  isBackup?: boolean;
}

/** What SQLite says of a file that was tampered with, as against one that it merely can't get at. */
const DAMAGE_CODES = new Set<string | undefined>(["SQLITE_CORRUPT", "SQLITE_NOTADB"]);

async function configuredCheckpoints(paths: Paths, database: Database, notes: string[]): Promise<NamedCheckpoint[]> {
  if (!existsSync(paths.config)) return [];
  let folder: string | undefined;
  try {
    folder = (await import("../../daemon/config/parse.ts")).readConfig(paths.config).checkpoints.folder;
  } catch (error) {
    notes.push(`No checkpoint folder was used, since the configuration can't be read: ${messageOf(error)}`);
  }
  const origin = parseCheckpoint((await extentOf(database)).head?.checkpoint ?? "")?.origin;
  if (folder === undefined || origin === undefined) return [];
  const found = checkpointsIn(folder, origin);
  notes.push(...found.notes);
  return found.saved;
}

/** A flaw of the index counts only if the receipts are sound, since an edited one causes that too. */
async function withSearchIndex(paths: Paths, database: Database, auditing: Promise<Audited>): Promise<Audited> {
  const checking = import("../search/index.ts").then((search) => search.searchIndexFlaw(database, paths.store));
  await Promise.allSettled([auditing, checking]);
  const { verification, checked } = await auditing;
  const flaw = verification.valid && (await checking);
  return { verification: flaw ? withFlaw(verification, flaw) : verification, checked };
}

async function audit(paths: Paths, options: HomeAuditOptions): Promise<Audited> {
  const found = checkpointIn(paths.checkpoint);
  const own = typeof found === "string" ? undefined : { ...found, name: "the checkpoint file beside the store" };
  const database = await openStore(paths.store);
  if (!database) {
    const loss = own ? `, though the checkpoint file beside it covers ${own.checkpoint.size} receipts` : "";
    throw new Flaw("empty", `The store in ${paths.home} is empty${loss}.`);
  }
  try {
    await checkSchema(database);
    const notes = own
      ? []
      : ["The checkpoint file beside the store is missing or damaged, so a cut WAL would not show."];
    const configured = options.isBackup ? [] : await configuredCheckpoints(paths, database, notes);
    const outside = [...configured, ...(options.checkpoints ?? [])];
    const key = options.key ?? keyFromPem(readIfPresent(paths.publicKey) ?? "");
    const checkpoints = own ? [...outside, own] : outside;
    const auditing = auditStore(database, { ...options, path: paths.store, key, checkpoints });
    const audited = await (options.full ? withSearchIndex(paths, database, auditing) : auditing);

    const { verification: result } = audited;
    result.notes.push(...notes);
    if (result.signer && !options.key) result.signer.confirmed = false;
    const notChecked = [
      key && !options.key && "Who signed: the key came from the store's own folder. Pin a saved one with --key.",
      outside.length === 0 && "A rollback of the whole folder: that takes a saved checkpoint, with --checkpoint.",
      !options.full &&
        !options.scope &&
        "The tables that `list` filters and searches by: --full checks those, and every signature.",
    ];
    if (result.valid) result.notChecked.push(...notChecked.filter((item) => typeof item === "string"));
    return audited;
  } finally {
    await database.close();
  }
}

/** `auditHome`, with how many receipts it read. */
export async function auditAndCount(paths: Paths, options: HomeAuditOptions): Promise<Audited> {
  try {
    return await audit(paths, options);
  } catch (error) {
    if (!(error instanceof Flaw) && !DAMAGE_CODES.has(codeOf(error))) throw error;
    const flaw =
      error instanceof Flaw ? error : new Flaw("malformed", "The store's file is damaged, or is not a database.");
    return { verification: new Verifier({ full: false }).result(flaw), checked: 0 };
  }
}

/** Verifies a home's store against its first key, the checkpoint file beside it, and the configured checkpoint folder. */
export async function auditHome(paths: Paths, options: HomeAuditOptions = {}): Promise<Verification> {
  return (await auditAndCount(paths, options)).verification;
}
