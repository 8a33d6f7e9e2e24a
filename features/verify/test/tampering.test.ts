import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import t, { type Test } from "tap";
import { Database } from "../../../store/database.ts";
import { FACT_NAMES } from "../../../store/facts.ts";
import { Home } from "../../../test-support/home.ts";
import { verifyInProcess as verify } from "../../../test-support/verify.ts";

const original = await Home.started(t);
const emitter = await original.connect();
const call = (index: number) => ({
  tool: "Bash",
  sessionId: "s",
  callId: `c${index}`,
  input: { command: `echo ${index}` },
});
await Promise.all(Array.from({ length: 298 }, (_, index) => emitter.emit(call(index))));
await original.stop();

async function tampered(t: Test, ...statements: string[]) {
  const home = original.copy(t);
  for (const statement of statements) await home.sql(statement);
  return home;
}

async function recordMore(home: Home) {
  await home.start();
  await (await home.connect()).emit(call(5000));
  await home.stop();
}

const edit = (from: string, to: string, at = 200) =>
  `UPDATE receipts SET body = replace(body, '${from}', '${to}') WHERE sequence = ${at}`;

const EDITS: [name: string, sql: string, firstBad: number][] = [
  ["an edited field", edit('"success"', '"failure"'), 200],
  ["an added field", edit('"status"', '"error":"x","status"'), 200],
  ["an edited proof", edit('"created":"2', '"created":"1'), 200],
  ["an edited last receipt", edit('"success"', '"failure"', 300), 300],
  ["added blank space", edit('"status":', '"status": '), 200],
  ["a replayed row", "INSERT INTO receipts SELECT 301, body FROM receipts WHERE sequence = 5", 301],
  [
    "a row in another's place",
    "UPDATE receipts SET body = (SELECT body FROM receipts WHERE sequence = 5) WHERE sequence = 6",
    6,
  ],
  ["the first row deleted", "DELETE FROM receipts WHERE sequence = 1", 1],
  ["a middle row deleted", "DELETE FROM receipts WHERE sequence = 150", 150],
  ["the last row deleted", "DELETE FROM receipts WHERE sequence = 300", 300],
  ["all rows deleted", "DELETE FROM receipts", 1],
  ["edited details", "UPDATE details SET body = replace(body, 'echo', 'true') WHERE sequence = 9", 9],
  ["deleted details", "DELETE FROM details WHERE sequence = 9", 9],
  ["blanked details", "UPDATE details SET body = ' ' WHERE sequence = 9", 9],
];

t.test("the untouched store verifies", async (t) => {
  t.match(await original.verify(), { code: 0, valid: true, receipts: 300, gaps: 0, recovered: 0 });
  t.match(await original.verify("--full"), { code: 0, valid: true, receipts: 300 });
});

for (const [name, sql, firstBad] of EDITS) {
  t.test(`plain verify names ${name}, also after the daemon has recorded more`, async (t) => {
    const home = await tampered(t, sql);
    t.match(await verify(home), { code: 1, valid: false, flaw: { sequence: firstBad } });
    await recordMore(home);
    t.match(await verify(home), { code: 1, valid: false, flaw: { sequence: firstBad } });
  });
}

t.test("verify --full notices an edit of any column that views filter by", async (t) => {
  const changes = FACT_NAMES.map((column) => `UPDATE facts SET ${column} = 7 WHERE sequence = 260`);
  for (const sql of [...changes, "DELETE FROM facts WHERE sequence = 260"]) {
    t.match(await verify(await tampered(t, sql), "--full"), { code: 1, flaw: { code: "index", sequence: 260 } }, sql);
  }
});

t.test("verify --full notices an index that hides a row", async (t) => {
  const home = await tampered(
    t,
    "DROP INDEX facts_by_session",
    "CREATE INDEX facts_by_session ON facts (session) WHERE sequence != 260",
  );
  const database = await Database.open(home.paths.store, "write");
  await database.exec(
    "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, ' WHERE sequence != 260', '')",
  );
  await database.close();
  t.match(await verify(home, "--full"), { code: 1, flaw: { code: "index", message: /facts_by_session/ } });
});

t.test("plain verify notices other tables being changed", async (t) => {
  for (const sql of [
    "ALTER TABLE facts ADD COLUMN hidden TEXT",
    "DROP TABLE details",
    "UPDATE blocks SET root = 'x'",
    "INSERT INTO receipts SELECT 0, body FROM receipts WHERE sequence = 5",
    "INSERT INTO details VALUES (1, '{}')",
    "UPDATE head SET last = '{}'",
  ]) {
    t.match(await verify(await tampered(t, sql)), { code: 1, valid: false }, sql);
  }
});

t.test("without signed state to go on from, the daemon refuses", async (t) => {
  const wiped = ["receipts", "details", "facts", "blocks", "head"].map((table) => `DELETE FROM ${table}`);
  for (const statements of [["DELETE FROM head"], ["UPDATE head SET frontier = ''"], wiped]) {
    const home = await tampered(t, ...statements);
    t.equal((await verify(home)).code, 1);
    await t.rejects(home.start(), /can't be continued/);
  }
  const home = await tampered(t);
  for (const path of [home.paths.store, home.paths.checkpoint]) rmSync(path);
  t.match(await home.cli("verify"), { code: 1, stdout: /empty/ });
  await t.rejects(home.start(), /receipts are gone/);
});

t.test("a cut WAL is a rollback, which the checkpoint file shows and a break receipt keeps", async (t) => {
  const home = await tampered(t);
  await home.start();
  await home.stop("SIGKILL");
  truncateSync(`${home.paths.store}-wal`);
  rmSync(`${home.paths.store}-shm`);
  t.match(await verify(home), { code: 1, flaw: { sequence: 301 } });
  await recordMore(home);
  t.match(await verify(home), { code: 1, flaw: { code: "break", message: /rolled-back/ } });
});

t.test("a row that is planted while the daemon runs is set aside, and recording goes on", async (t) => {
  const home = await tampered(t);
  await home.start();
  await home.sql("INSERT INTO receipts VALUES (302, 'planted')");
  const emitter = await home.connect();
  await t.rejects(emitter.emit(call(1)), { code: "refused" });
  await emitter.emit(call(2));
  t.same(await home.sql("SELECT body FROM strays"), [{ body: "planted" }]);
  t.match(await verify(home), { code: 1, flaw: { code: "break" } });
});

t.test("another key's chain in the store's place, and a file that is no database", async (t) => {
  const [home, other] = [await tampered(t), await Home.started(t)];
  await other.stop();
  for (const name of ["store", "checkpoint"] as const) writeFileSync(home.paths[name], readFileSync(other.paths[name]));
  t.match(await verify(home), { code: 1, flaw: { code: "signature", sequence: 1 } });
  writeFileSync(home.paths.store, "not a database, but long enough to be taken for one ".repeat(200));
  t.match(await verify(home), { code: 1, flaw: { message: /damaged/ } });
});

t.test("in a chain long enough for worker threads, the command names the first of two edits", async (t) => {
  const home = await tampered(t);
  await home.start();
  const emitter = await home.connect();
  await Promise.all(Array.from({ length: 700 }, (_, index) => emitter.emit(call(1000 + index))));
  await home.stop();
  t.match(await home.verify("--full"), { code: 0, valid: true, receipts: 1002 });
  for (const at of [700, 1000]) await home.sql(edit('"success"', '"failure"', at));
  t.match(await home.verify(), { code: 1, flaw: { code: "signature", sequence: 700 } });
});
