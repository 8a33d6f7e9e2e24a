import { cpSync } from "node:fs";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { checkScope } from "../chain-check.ts";

// Session `mine` lies in the fourth block. The key changes in the second, and some of `mine` is forgotten in the sixth.
const original = await Home.started(t);
async function emit(sessionId: string, count: number, home = original) {
  const emitter = await home.connect();
  const call = (_: unknown, at: number) => emitter.emit({ tool: "Bash", input: { command: `echo ${at}` }, sessionId });
  const receipts = await Promise.all(Array.from({ length: count }, call));
  await emitter.close();
  return receipts.map(({ sequence }) => sequence);
}
await emit("other", 300);
await original.cli("key", "rotate");
await emit("other", 500);
const [mine = 0, forgotten = 0] = await emit("mine", 20);
await emit("other", 500);
await original.cli("forget", `${forgotten}`);
await emit("other", 600);
await original.stop();
const UNREAD = 600;

async function checkAfter(t: any, sql?: string, scope: object = { session: "mine" }) {
  const home = original.copy(t);
  if (sql) await home.sql(sql);
  return checkScope(home.paths, scope);
}

t.test("a session is checked without reading the rest, across a key rotation and an erasure", async (t) => {
  const { valid, checked, receipts, not_checked } = await checkAfter(t);
  t.ok(valid);
  t.equal(checked, receipts - 3 * 256, "the third, fifth and seventh blocks are not read");
  t.match(not_checked[0], /^The other 768 receipts/);
});

t.test("an erasure of what is no part of the scope calls for no further block", async (t) => {
  const home = original.copy(t);
  await home.start();
  for (const inFirstBlock of [5, 6]) await home.cli("forget", `${inFirstBlock}`);
  await emit("other", 600, home);
  await home.stop();
  const { valid, checked, receipts } = await checkScope(home.paths, { session: "mine" });
  t.strictSame([valid, receipts - checked], [true, 5 * 256], "nor are the eighth and the ninth");
  t.match(await checkScope(home.paths, { sequences: [5] }), { valid: true });
});

t.test("every edit of what it covers is noticed", async (t) => {
  const edits = {
    "a receipt": `UPDATE receipts SET body = replace(body, '"principal"', '"principaL"') WHERE sequence = ${mine}`,
    "a receipt that is no longer JSON": `UPDATE receipts SET body = 'x' WHERE sequence = ${mine}`,
    "a deleted receipt": `DELETE FROM receipts WHERE sequence = ${mine}`,
    details: `UPDATE details SET body = replace(body, 'echo', 'true') WHERE sequence = ${mine}`,
    "details erased with no receipt": `UPDATE details SET body = '  ' WHERE sequence = ${mine}`,
    "a fact": `UPDATE facts SET status = 'failure' WHERE sequence = ${mine}`,
    "a call that is no longer counted": `UPDATE facts SET opens = 0 WHERE sequence = ${mine}`,
    "a call moved to another session": `UPDATE facts SET session = 'other' WHERE sequence = ${mine}`,
    "a call moved in from another session": `UPDATE facts SET session = 'mine' WHERE sequence = ${UNREAD}`,
    "a deleted row of facts": `DELETE FROM facts WHERE sequence = ${mine}`,
    "a hidden key rotation": "DELETE FROM facts WHERE event = 'key-rotation'",
    "the root of an unread block": "UPDATE blocks SET root = printf('%064d', 1) WHERE sequence = 768",
    "a missing root": "DELETE FROM blocks WHERE sequence = 768",
    "a row past the checkpoint": "INSERT INTO facts (sequence, time, session, opens) VALUES (9000, 1, 'mine', 1)",
    "the checkpoint": "UPDATE head SET checkpoint = 'x'",
    "the schema": "DROP INDEX facts_notable",
  };
  for (const [name, sql] of Object.entries(edits))
    t.match(await checkAfter(t, sql), { valid: false, flaw: { message: String } }, name);
});

t.test("an edited receipt is named, past blocks that were not read", async (t) => {
  for (const [from, to] of [
    ["Bash", "Read"],
    ['"created":"2', '"created":"1'],
  ]) {
    const edit = `UPDATE receipts SET body = replace(body, '${from}', '${to}') WHERE sequence = ${mine}`;
    t.match(await checkAfter(t, edit), { valid: false, flaw: { sequence: mine } });
  }
});

t.test("a rollback is noticed by the checkpoint file beside the store", async (t) => {
  const home = original.copy(t);
  await home.start();
  await home.stop();
  t.match(await checkScope(home.paths, { session: "mine" }), { valid: true });
  cpSync(original.paths.store, home.paths.store);
  t.match(await checkScope(home.paths, { session: "mine" }), {
    valid: false,
    flaw: { message: /file beside the store covers/ },
  });
});

t.test("an edit elsewhere is said to be unchecked, and is noticed once all is in the scope", async (t) => {
  const edit = `UPDATE details SET body = replace(body, 'echo', 'true') WHERE sequence = ${UNREAD}`;
  t.match(await checkAfter(t, edit), { valid: true, not_checked: [/^The other/] });
  t.match(await checkAfter(t, edit, {}), { valid: false, flaw: { sequence: UNREAD } });
});
