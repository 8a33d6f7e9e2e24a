// A row of the index must never outlive what it was built from.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import t from "tap";
import type { Database } from "../../../store/database.ts";
import { indexedSegments, indexRowOf } from "../../../store/search-index.ts";
import { buildRow, updateIndex } from "../build.ts";
import { find, type Search } from "../index.ts";
import { indexVersion } from "../version.ts";
import { sequenceAt, withStoreOf } from "./random-chains.ts";

const folder = t.testdir();
const ran = (command: string, more = {}) => ({ details: { input: { command } }, ...more });
const idle = (count: number) => Array(count).fill({ runtime: { event: "idle", role: "other" } });
const erasing = (kind: "erase" | "expire", at: number) => ({
  ...idle(1)[0],
  effects: { [kind]: [[sequenceAt(at), sequenceAt(at)]] },
});
const indexed = (database: Database) => indexedSegments(database, indexVersion());
const places = async (database: Database, search: Search) =>
  (await find(database, search)).map((sequence) => (sequence - 1) / (sequenceAt(1) - 1));

const gap = {
  channel: "daemon",
  event: "gap",
  role: "other",
  missed: { channel: "x", call_ids: [], cause: "timeout" },
};
const FIRST = [
  ran("make", { callId: "open", status: "pending" }),
  ran("login", { callId: "long", status: "pending" }),
  { sessionId: "s", status: "failure", runtime: gap },
  { runtime: { event: "typed", role: "prompt" }, content: { prompt: "private" } },
  { callId: "long", status: "failure", details: { error: "slipped" } },
  ...idle(5),
];

const CHANGES: [string, object, Search, number[], number[]][] = [
  ["a late ending", { callId: "open", status: "failure", details: { error: "late" } }, { words: ["late"] }, [], [0]],
  ["another witness", { callId: "open", runtime: { channel: "mcp" } }, { channel: "mcp" }, [], [0]],
  [
    "a recovered gap",
    { sessionId: "s", runtime: { channel: "transcript", recovers: [sequenceAt(2)] } },
    { words: ["recovered"] },
    [],
    [2],
  ],
  ["an erased ending, in the next segment", erasing("erase", 4), { words: ["slipped"] }, [1], []],
  ["expired content", erasing("expire", 3), { words: ["private"] }, [3], []],
];

for (const [name, receipt, search, before, after] of CHANGES) {
  t.test(`${name} deletes just the row that it outdates`, (t) =>
    withStoreOf(folder, FIRST, async (database, { add }) => {
      t.strictSame([await indexed(database), await places(database, search)], [[0, 1], before]);
      await add(receipt);
      t.strictSame([await indexed(database), await places(database, search)], [[1], after]);
      await updateIndex(database);
      t.strictSame([await indexed(database), await places(database, search)], [[0, 1], after]);
    }),
  );
}

t.test("a row that was being built during an erasure is not stored", (t) =>
  withStoreOf(folder, FIRST, async (database, { add, writer }) => {
    await writer.searchIndex.write(0, indexVersion(), async () => {
      const row = await buildRow(database, 0);
      await add(erasing("erase", 4));
      return row;
    });
    t.strictSame(await database.all("SELECT segment FROM search_index"), [{ segment: 1 }]);
  }),
);

t.test("rows that share pages are deleted one by one, and leave no byte of their text", (t) => {
  const segments = 60;
  const receipts = Array.from({ length: 4 * segments }, (_, at) =>
    ran(randomBytes(((at * 37) % 90) * 20).toString("hex")),
  );
  return withStoreOf(folder, [...receipts, ...idle(1)], async (database, { add, path, writer }) => {
    const left: number[] = [];
    // In an order that makes SQLite move the others about.
    for (const segment of Array.from({ length: segments - 1 }, (_, at) => (at * 23) % (segments - 1))) {
      const { body } = (await indexRowOf(database, indexVersion(), segment))!;
      const middle = body.length >> 1;
      const isInFile = async () => {
        await writer.emptyWal();
        const file = readFileSync(path);
        return [middle >> 1, middle, middle + (middle >> 1)].some((at) => file.includes(body.subarray(at, at + 24)));
      };
      const wasThere = await isInFile();
      await add(erasing("erase", 4 * segment));
      if (!wasThere || (await isInFile())) left.push(segment);
    }
    t.strictSame(left, []);
  });
});

t.test("a row that is damaged, or of another version, is passed over", (t) =>
  withStoreOf(folder, FIRST, async (database) => {
    const other = (await indexRowOf(database, indexVersion(), 1))!.body.toString("hex");
    for (const change of ["body = x'00'", "body = NULL", `body = x'${other}', version = 'old'`]) {
      await database.exec(`UPDATE search_index SET ${change} WHERE segment = 0`);
      t.strictSame(await places(database, { words: ["slipped"] }), [1], change.slice(0, 12));
    }
    await updateIndex(database);
    t.strictSame(await indexed(database), [0, 1]);
  }),
);

t.test("a very large call is found, and a damaged one keeps no other from being found", (t) => {
  const large = `${randomBytes(100_000).toString("hex")} needle`;
  return withStoreOf(folder, [ran(large), ran("needle"), ran("needle"), ran("hay"), ...idle(6)], async (database) => {
    t.ok((await indexRowOf(database, indexVersion(), 0))!.body.length < 1000, "the large one is not in the row");
    await database.exec(`UPDATE details SET body = '{' WHERE sequence = ${sequenceAt(1)}`);
    t.strictSame(await places(database, { words: ["needle"] }), [2, 0]);
    await updateIndex(database);
    t.strictSame(
      [await indexed(database), await places(database, { words: ["needle"] })],
      [
        [0, 1],
        [2, 0],
      ],
    );
    t.strictSame(await places(database, { tool: "Bash" }), [3, 2, 1, 0], "a list still has it");
  });
});
