// The store is large enough for another process to check its later half.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { auditHome, checkScope } from "../../features/verify/index.ts";
import { BLOCK_LEAVES } from "../../receipt/merkle.ts";
import { Home } from "../../test-support/home.ts";
import { sharesOf, summariesOf } from "../audit/shared-blocks.ts";

const BLOCKS = 68;
const inBlock = (block: number) => block * BLOCK_LEAVES + 9;
const [FORGOTTEN, ROTATED, EDITED, SAVED, ERASURE] = [40, 45, 50, 60, 63];

const original = await Home.started(t);
const emitter = await original.connect();
let saved = "";
for (let block = 0; block < BLOCKS; block += 1) {
  const call = () => emitter.emit({ tool: "Bash", input: { command: "echo" }, sessionId: "s1" });
  await Promise.all(Array.from({ length: BLOCK_LEAVES }, call));
  if (block === ROTATED) await original.cli("key", "rotate");
  if (block === ERASURE) await original.cli("forget", `${inBlock(FORGOTTEN)}`);
  if (block === SAVED) saved = (await original.sql("SELECT checkpoint FROM head"))[0].checkpoint;
}
await emitter.close();
await original.stop();

t.test("a sound store is checked whole, with an erasure, a new key and a checkpoint in the shared half", async (t) => {
  const home = original.copy(t);
  writeFileSync(join(home.paths.home, "checkpoint"), saved);
  const { valid, checked, receipts } = await checkScope(home.paths, {});
  t.strictSame([valid, checked], [true, receipts]);
  t.match(await auditHome(home.paths), { valid: true, receipts, erased: 1 });
  const [share] = sharesOf([...Array(BLOCKS).keys()].slice(1), 2);
  t.has(new Set(share), new Set([FORGOTTEN, ROTATED + 1, EDITED, ERASURE + 1]));
});

t.test("a long chain is shared run by run, and one core shares nothing", async (t) => {
  const blocks = [...Array(4200).keys()];
  const ends = [...sharesOf(blocks, 2)].map((share) => `${share[0]}-${share.at(-1)}`);
  t.strictSame(ends, ["1024-2047", "3072-4095", "4148-4199"]);
  t.strictSame([...sharesOf(blocks, 1)], []);
});

t.test("the other process sums up a sound block, and no other", async (t) => {
  const home = original.copy(t);
  const edits = [
    "UPDATE receipts SET body = 'x'",
    "DELETE FROM receipts",
    "UPDATE details SET body = replace(body, 'echo', 'true')",
    "UPDATE facts SET status = 'failure'",
    "DELETE FROM facts",
  ];
  for (const [at, edit] of edits.entries()) await home.sql(`${edit} WHERE sequence = ${inBlock(at + 1)}`);
  const summaryOf = async (block: number, remarks: object[]) => {
    const [{ root }] = await home.sql("SELECT root FROM blocks WHERE sequence = ?", [(block + 1) * BLOCK_LEAVES]);
    return { block, root, remarks };
  };
  const summaries = await summariesOf(home.paths.store, [1, 2, 3, 4, 5, FORGOTTEN, EDITED, BLOCKS], true);
  t.strictSame(
    summaries.sort((one, other) => one.block - other.block),
    [await summaryOf(FORGOTTEN, [{ sequence: inBlock(FORGOTTEN), missing: ["details"] }]), await summaryOf(EDITED, [])],
  );
});

t.test("an edit in the shared half is noticed, and named", async (t) => {
  const sequence = inBlock(EDITED);
  for (const edit of [
    `UPDATE receipts SET body = replace(body, '"principal"', '"principaL"')`,
    "UPDATE details SET body = replace(body, 'echo', 'true')",
    "UPDATE details SET body = '  '",
  ]) {
    const home = original.copy(t);
    await home.sql(`${edit} WHERE sequence = ${sequence}`);
    t.match(await auditHome(home.paths), { valid: false, flaw: { sequence } }, edit);
  }
});

t.test("a checkpoint that claims any size fails at the chain's real end", async (t) => {
  const home = original.copy(t);
  const [{ size }] = await home.sql("SELECT max(sequence) AS size FROM receipts");
  await home.sql(`UPDATE head SET checkpoint = replace(checkpoint, '\n${size}\n', '\n${10 ** 14}\n')`);
  t.match(await auditHome(home.paths), { valid: false, flaw: { sequence: size + 1 } });
});
