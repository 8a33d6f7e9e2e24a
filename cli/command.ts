import type { CommandModule } from "yargs";
import { homePaths, type Paths } from "../emitter-sdk/paths.ts";
import type { Database } from "../store/database.ts";
import { openStore } from "../store/open.ts";

/** Lets the handler's arguments take their types from the builder. */
export function defineCommand<Arguments>(command: CommandModule<object, Arguments>): CommandModule<object, Arguments> {
  return command;
}

export function nothingRecorded(paths: Paths): string {
  return `Nothing is recorded in ${paths.home} yet. Start with \`receipts setup claude-code\`.`;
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
