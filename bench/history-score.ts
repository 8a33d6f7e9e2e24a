import { join } from "node:path";
import type { Paths } from "../emitter-sdk/paths.ts";
import { startBlame } from "../features/blame/index.ts";
import { Database } from "../store/database.ts";
import { callsAt } from "../store/views/calls.ts";
import type { History } from "./history.ts";
import { PERSON } from "./history-edits.ts";

export class Score {
  /** Lines with a letter or a digit, and how many of them were given their very call, or rightly none. */
  lines = 0;
  right = 0;
  /** All of the person's lines, and how many of them were given to an agent. */
  persons = 0;
  givenAway = 0;

  async add({ root, files }: History, paths: Paths): Promise<void> {
    const database = await Database.open(paths.store, "read");
    for (const { path, lines } of files) {
      const blamed = (await startBlame(paths, join(root, path))(database)).lines;
      const calls = await callsAt(
        database,
        blamed.flatMap(({ call }) => call?.sequence ?? []),
      );
      const ids = new Map(calls.map(({ sequence, correlation_id: id }) => [sequence, id]));
      for (const [at, { text, author }] of lines.entries()) {
        const call = blamed[at]?.call;
        const found = call ? ids.get(call.sequence) : PERSON;
        const isTrivial = !/[\p{L}\p{N}]/u.test(text);
        this.lines += Number(!isTrivial);
        this.right += Number(!isTrivial && found === author);
        this.persons += Number(author === PERSON);
        this.givenAway += Number(author === PERSON && found !== PERSON);
      }
    }
    await database.close();
  }
}
