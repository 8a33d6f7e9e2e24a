import type { CommandModule } from "yargs";
import { printable } from "../common/terminal.ts";
import { homePaths, type Paths } from "../emitter-sdk/paths.ts";
import type { Evidence } from "../features/evidence/index.ts";
import { whatHolds } from "../receipt/what-holds.ts";
import type { Database } from "../store/database.ts";
import { openStore } from "../store/open.ts";
import type { Scope } from "../store/views/scope.ts";

/** Lets the handler's arguments take their types from the builder. */
export function defineCommand<Arguments>(command: CommandModule<object, Arguments>): CommandModule<object, Arguments> {
  return command;
}

export function nothingRecorded(paths: Paths): string {
  return `Nothing is recorded in ${paths.home} yet. Start with \`receipts setup\`.`;
}

/** Opens the store for reading. Where there is none, says so and calls `otherwise`, which by default fails. */
export async function withStore<Result>(
  use: (database: Database, paths: Paths) => Promise<Result>,
  otherwise?: () => Result,
): Promise<Result> {
  const paths = homePaths();
  const database = await openStore(paths.store);
  if (!database) {
    if (!otherwise) throw new Error(nothingRecorded(paths));
    process.stderr.write(`${nothingRecorded(paths)}\n`);
    return otherwise();
  }
  try {
    return await use(database, paths);
  } finally {
    await database.close();
  }
}

/** Verifies the file of `--from`, and says so on stderr, apart from what a command prints of it. */
export async function evidenceFrom(file: string, keyFile: string | undefined): Promise<Evidence> {
  const [{ describeSigner, openEvidence }, { readKey }] = await Promise.all([
    import("../features/evidence/index.ts"),
    import("../features/keys/index.ts"),
  ]);
  const evidence = await openEvidence(file, keyFile === undefined ? undefined : readKey(keyFile));
  const { headline, advice } = describeSigner(evidence.verification.signer);
  process.stderr.write(`${printable(`${headline}. ${whatHolds(evidence.verification)} ${advice}`)}\n`);
  return evidence;
}

/** `withStore`, for a command that takes `FROM_OPTIONS`. One that tells of changes waits for the looks under way. */
export async function withStoreOrFile<Result>(
  { from, key, tellsChanges }: { from?: string; key?: string; tellsChanges?: true },
  use: (database: Database, source: Paths | Evidence) => Promise<Result>,
  otherwise?: () => Result,
): Promise<Result> {
  if (from === undefined && tellsChanges) await (await import("../features/changes/index.ts")).awaitLooks(homePaths());
  if (from === undefined) return withStore(use, otherwise);
  const evidence = await evidenceFrom(from, key);
  return use(evidence.database, evidence).finally(() => evidence.database.close());
}

/**
 * Checks the receipts that a command shows against the signed checkpoint, and fails the command if the chain does not
 * hold. A flaw keeps nobody from looking into it. A file of evidence was verified when it was opened.
 */
export async function checkShown(source: Paths | Evidence, scope: Scope): Promise<void> {
  if ("file" in source) return;
  const { flaw } = await (await import("../features/verify/chain-check.ts")).checkScope(source, scope);
  if (!flaw) return;
  process.stderr.write(`receipts: The chain does not hold. ${printable(flaw.message)}\n`);
  process.exitCode = 1;
}
