// The scope is large enough for another process to check its later half.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { checkScope } from "../../features/verify/index.ts";
import { BLOCK_LEAVES } from "../../receipt/merkle.ts";
import { Home } from "../../test-support/home.ts";
import { plainRootsOf, shareOf } from "../audit/shared-blocks.ts";

const BLOCKS = 68;
const inBlock = (block: number) => block * BLOCK_LEAVES + 9;
const [FORGOTTEN, EDITED, SAVED] = [40, 50, 60];

const original = await Home.started(t);
const emitter = await original.connect();
let saved = "";
for (let block = 0; block < BLOCKS; block += 1) {
  const call = () => emitter.emit({ tool: "Bash", input: { command: "echo" }, sessionId: "s1" });
  await Promise.all(Array.from({ length: BLOCK_LEAVES }, call));
  if (block === SAVED) saved = (await original.sql("SELECT checkpoint FROM head"))[0].checkpoint;
}
await emitter.close();
await original.cli("forget", `${inBlock(FORGOTTEN)}`);
await original.stop();

function copied(t: any) {
  const home = new Home(t);
  cpSync(original.paths.home, home.paths.home, { recursive: true });
  return home;
}

t.test("a sound store is checked whole, with an erasure and a checkpoint in the shared half", async (t) => {
  const home = copied(t);
  writeFileSync(join(home.paths.home, "checkpoint"), saved);
  const { valid, checked, receipts } = await checkScope(home.paths, {});
  t.strictSame([valid, checked], [true, receipts]);
  t.ok(shareOf(Array.from({ length: BLOCKS - 2 }, (_, at) => at + 1)).includes(FORGOTTEN));
});

t.test("the other process gives the root of a plain block, and of no other", async (t) => {
  const home = copied(t);
  const edits = [
    "UPDATE receipts SET body = 'x'",
    "DELETE FROM receipts",
    "UPDATE details SET body = replace(body, 'echo', 'true')",
    "UPDATE details SET body = '  '",
    "UPDATE facts SET status = 'failure'",
    "DELETE FROM facts",
  ];
  for (const [at, edit] of edits.entries()) await home.sql(`${edit} WHERE sequence = ${inBlock(at + 1)}`);
  const [{ root }] = await home.sql("SELECT root FROM blocks WHERE sequence = ?", [(EDITED + 1) * BLOCK_LEAVES]);
  const blocks = [0, ...edits.map((_, at) => at + 1), FORGOTTEN, EDITED, BLOCKS];
  t.strictSame(await plainRootsOf(home.paths.store, blocks), [[EDITED, root]]);
});

t.test("an edit in the shared half that only its block's root shows is noticed, and named", async (t) => {
  const [home, sequence] = [copied(t), inBlock(EDITED)];
  await home.sql(`UPDATE receipts SET body = replace(body, '"principal"', '"principaL"') WHERE sequence = ${sequence}`);
  t.match(await checkScope(home.paths, {}), { valid: false, flaw: { sequence } });
});
