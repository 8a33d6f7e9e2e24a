import { readFileSync } from "node:fs";
import t from "tap";
import { SEGMENT_RECEIPTS } from "../../../store/search-index.ts";
import { Home, until } from "../../../test-support/home.ts";

const ROWS = "SELECT segment, body FROM search_index WHERE version NOTNULL";
const untilIndexed = (home: Home) => until(async () => (await home.sql(ROWS)).length === 2);
const commands = async (home: Home, ...search: string[]) =>
  (await home.list(...search)).map((call) => call.input.command);

const original = await Home.started(t);
const emitter = await original.connect();
const call = (command: string) => emitter.emit({ tool: "Bash", input: { command }, sessionId: "s1" });
const { sequence } = await call("deploy SLIPPED");
await Promise.all(Array.from({ length: 2 * SEGMENT_RECEIPTS + 200 }, (_, at) => call(`echo n${at}x`)));
await emitter.close();
await untilIndexed(original);
await original.stop();

t.test("the daemon indexes by itself, and a search finds calls on both sides of the index's end", async (t) => {
  t.strictSame(await commands(original, "--grep", "slipped"), ["deploy SLIPPED"]);
  t.strictSame(await commands(original, "--grep", "222x"), [
    "echo n222x",
    "echo n1222x",
    "echo n2222x",
    "echo n3222x",
    "echo n4222x",
  ]);
  t.match(await original.verify("--full"), { valid: true });
});

t.test("once forget returns, the row that had the call is in no file, and then it is built without", async (t) => {
  const home = original.copy(t);
  const [{ body }] = await home.sql(ROWS);
  const pieces = [1, 2, 3].map((quarter) => body.subarray((quarter * body.length) >> 2).subarray(0, 32));
  const isInStore = () => pieces.some((piece) => readFileSync(home.paths.store).includes(piece));
  t.ok(isInStore());
  await home.start();
  t.match(await home.cli("forget", "--session", "s1"), { code: 0 });
  t.notOk(isInStore());
  t.equal(readFileSync(`${home.paths.store}-wal`).includes(pieces[1]), false);
  await untilIndexed(home);
  t.strictSame(await home.list("--grep", "slipped"), []);
  t.match(await home.verify("--full"), { valid: true });
});

for (const [name, change] of [
  ["the terms of another", "body = (SELECT body FROM search_index WHERE segment = 1)"],
  ["another period", "oldest = oldest + 1"],
  ["no body", "body = NULL"],
]) {
  t.test(`verify --full names a row with ${name}`, async (t) => {
    const home = original.copy(t);
    await home.sql(`UPDATE search_index SET ${change} WHERE segment = 0`);
    t.match(await home.cli("verify", "--full"), { code: 1, stdout: "The search index of receipts 1 to 2047 differs" });
  });
}

t.test("an edited receipt is named, and not the index that then differs from it", async (t) => {
  const home = original.copy(t);
  await home.sql(`UPDATE receipts SET body = replace(body, 'Bash', 'Dash') WHERE sequence = ${sequence}`);
  t.match(await home.verify("--full"), { valid: false, flaw: { sequence } });
});
