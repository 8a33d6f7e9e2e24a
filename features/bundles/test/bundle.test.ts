import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { canonical } from "../../../receipt/canonical.ts";
import { verifyEvidence } from "../../../receipt/evidence.ts";
import { keyFromPem } from "../../../receipt/public-key.ts";
import { verifyText } from "../../../receipt/test/support.ts";
import { SignaturePool } from "../../../store/audit/signature-pool.ts";
import { OTHER_SESSION, recordSessions } from "../../../test-support/evidence.ts";
import { Home, jsonLines } from "../../../test-support/home.ts";

const { home, bundle, pem } = await recordSessions(t, "mine-1234", 110);
const text = await bundle("mine");
const detailed = await bundle("mine", "--details");
const other = JSON.parse(await bundle(OTHER_SESSION));
const exported = (await home.cli("export")).stdout;

const verify = (content: string, chunkBytes = 65536, key = keyFromPem(pem)) => verifyText(content, { key }, chunkBytes);

t.test("a stranger with no store verifies a bundle", async (t) => {
  const stranger = new Home(t);
  writeFileSync(join(stranger.folder, "b.json"), text);
  writeFileSync(join(stranger.folder, "cut.json"), text.replace(/,\n[^\n]+\n {2}\]\n\}/, "]}"));
  writeFileSync(join(stranger.folder, "key.pem"), pem);
  const pinned = await stranger.verify("b.json", "--key", "key.pem");
  t.match(pinned, { code: 0, valid: true, receipts: 6, signer: { confirmed: true } });
  t.match((await stranger.cli("verify", "b.json")).stdout, /6 receipts of session mine-1234.*signer is unconfirmed/s);
  t.match(await stranger.verify("cut.json", "--key", "key.pem"), { code: 1, flaw: { message: /left out at the end/ } });
  t.notOk(existsSync(stranger.paths.home));
});

t.test("it holds nothing of other sessions, and details only when asked", async (t) => {
  t.notMatch(text, /another-session|other-business|echo step|"details"/);
  t.notMatch(detailed, /another-session|other-business/);
  t.match(detailed, /echo step-6/);
  t.match(await verify(detailed), { valid: true, receipts: 6 });
});

t.test("every kind of tampering fails it", async (t) => {
  const edits: Record<string, (bundle: any) => unknown> = {
    "an edited receipt": (b) => (b.receipts[2].receipt.issuer.runtime.tool_name = "Read"),
    "an edited proof": (b) => (b.receipts[2].receipt.proof.created = "2020-01-01T00:00:00.000Z"),
    "an edited audit path": (b) => b.receipts[2].inclusion.reverse(),
    "edited details": (b) => (b.receipts[2].details.input.command = "true"),
    "the first left out": (b) => b.receipts.shift(),
    "a middle one left out": (b) => b.receipts.splice(2, 1),
    "the last left out": (b) => b.receipts.pop(),
    "all left out": (b) => (b.receipts = []),
    "the last left out, and the count lowered": (b) => {
      b.receipts.pop();
      b.statement = b.statement.replace('"receipts":6', '"receipts":5');
    },
    "one repeated": (b) => b.receipts.push(b.receipts[5]),
    "two swapped": (b) => b.receipts.unshift(...b.receipts.splice(1, 1)),
    "another session's added": (b) => b.receipts.push(other.receipts[6]),
    "another session's in its place": (b) => (b.receipts[5] = other.receipts[5]),
    "another session's passed off as a rotation": (b) => b.rotations.push(other.receipts.at(-1)),
    "another session's statement": (b) => (b.statement = other.statement),
    "the checkpoint as the statement": (b) => (b.statement = b.checkpoint),
    "the statement as the checkpoint": (b) => (b.checkpoint = b.statement),
    "no statement": (b) => delete b.statement,
    "no key history": (b) => (b.rotations = []),
    "an edited checkpoint": (b) => (b.checkpoint = b.checkpoint.replace(/\n(\d+)\n/, "\n$10\n")),
    "an unsigned member": (b) => (b.summary = "all is well"),
  };
  for (const [name, edit] of Object.entries(edits)) {
    const edited = JSON.parse(detailed);
    edit(edited);
    const { valid, flaw } = await verify(JSON.stringify(edited));
    t.ok(!valid && flaw?.code !== "unreadable", name);
  }
  t.match(await verify(text, 65536, new Uint8Array(32).fill(9)), { valid: false, flaw: { message: /not the pinned/ } });
});

t.test("each form verifies however it was saved", async (t) => {
  const receipts = jsonLines(exported).slice(0, 4);
  const indented = (value: unknown) => JSON.stringify(value, null, 2);
  const forms: [string, string, number][] = [
    ["a bundle", text, 6],
    ["an indented bundle", indented(JSON.parse(text)), 6],
    ["a bundle on one line", JSON.stringify(JSON.parse(text)), 6],
    ["a bundle with sorted members", canonical(JSON.parse(text)), 6],
    ["a bundle with its receipts first", JSON.stringify({ receipts: [], ...JSON.parse(text) }), 6],
    ["JSON Lines", receipts.map((receipt) => JSON.stringify(receipt)).join("\n"), 4],
    ["an array", JSON.stringify(receipts), 4],
    ["an indented array", indented(receipts), 4],
    ["indented receipts in a row", receipts.map(indented).join("\n"), 4],
    ["the first receipt", indented(receipts[0]), 1],
    ["a later receipt on one line", JSON.stringify(receipts[2]), 1],
    ["a later receipt", (await home.cli("show", "3", "--json")).stdout, 1],
  ];
  for (const [name, form, count] of forms) {
    t.match(await verify(form), { valid: true, receipts: count }, name);
    const saved = `\ufeff\n \n${form}\n\n`.replaceAll("\n", "\r\n");
    t.match(await verify(saved, 2), { valid: true, receipts: count }, `${name}, with a BOM and CRLF`);
    t.match(await verify(form.replace('"success"', '"failure"')), { valid: false }, `${name}, edited`);
    const twice = form.replace(/"status": ?"success"/, '"status":"failure",$&');
    t.match(await verify(twice), { valid: false, flaw: { code: "malformed", message: /"status" twice/ } }, name);
  }
  t.match(await verify(JSON.stringify(receipts[2])), { part: { sequence: 3 } }, "one line is not called a chain");
  for (const junk of ["hello", text.slice(0, 2000), indented({ name: "x" })]) {
    t.match(await verify(junk), { valid: false, flaw: { code: "unreadable" } });
  }
  t.match(await verify(" \n"), { valid: false, flaw: { code: "unreadable", message: /not evidence/ } });
});

t.test("no member of a bundle may be repeated or added, and nothing may follow it", async (t) => {
  const edits = [
    text.replace('"rotations"', '"receipts": [], "rotations"'),
    text.replace(/\}\n$/, ',"receipts": []}'),
    text.replace(/\}\n$/, ',"summary": "all is well"}'),
    text.replace("{", '{"summary": "all is well",'),
    text.replace('"checkpoint"', '"statement": "", "checkpoint"'),
    text.replace('"inclusion"', '"inclusion": [], "inclusion"'),
    detailed.replace('"command"', '"comm\\u0061nd": "true", "command"'),
  ];
  for (const [index, edited] of edits.entries()) {
    t.match(await verify(edited), { valid: false, flaw: { code: "malformed" } }, `edit ${index}`);
  }
  t.match(await verify(text + text), { valid: false, flaw: { message: /more after its end/ } });
});

t.test("a receipt that was left out is named, as closely as the bundle can tell", async (t) => {
  const without = async (whole: any, index: number, count = 1) => {
    const sequence = whole.receipts[index].receipt.credentialSubject.chain.sequence;
    const { flaw } = await verify(JSON.stringify({ ...whole, receipts: whole.receipts.toSpliced(index, count) }));
    return { sequence, flaw: flaw! };
  };
  for (const count of [1, 3]) {
    const { sequence, flaw } = await without(other, 3, count);
    t.equal(sequence, 5);
    t.match(flaw, { sequence: 5, message: /^Receipt 5: it is missing.*number 4 of/ });
  }
  const { sequence, flaw } = await without(JSON.parse(text), 4);
  const [, from, to] = /number 5 of the session's 6.*receipts (\d+) to (\d+)/.exec(flaw.message)!.map(Number);
  t.ok(from! <= sequence && sequence <= to!, "among another session's receipts");
});

t.test("a bundle's receipts are checked and handed over while it is still being read", async (t) => {
  const bytes = Buffer.from(await bundle(OTHER_SESSION));
  let read = 0;
  async function* chunks() {
    for (; read < bytes.length; read += 4096) yield bytes.subarray(read, read + 4096);
  }
  const [bodies, readAt]: [string[], number[]] = [[], []];
  const result = await verifyEvidence(chunks(), new SignaturePool(), {
    onEntries(entries) {
      bodies.push(...entries.map(({ body }) => body));
      readAt.push(read);
    },
  });
  t.ok(result.valid);
  t.ok(readAt[0]! < bytes.length / 2);
  t.same(
    bodies,
    exported.split("\n").filter((line) => line.includes(OTHER_SESSION)),
  );
});

t.test("the daemon signs no count from an edited store", async (t) => {
  const refused = async (name: string) => {
    const result = await home.cli("bundle", "--session", "mine", "--output", "refused.json");
    t.match(result, { code: 1, stderr: /verify --full/ }, name);
    t.notMatch(readdirSync(home.folder).join(), /refused/);
  };
  t.match(await home.cli("bundle", "--session", "nobody"), { code: 2, stderr: /No session's id starts/ });
  t.match(await home.cli("bundle", "--session", "mine", "-o", "no/such.json"), { code: 2, stderr: /can't be written/ });
  await home.stop();
  const [{ last }] = await home.sql("SELECT max(sequence) AS last FROM facts WHERE session = 'mine-1234'");
  await home.sql("DELETE FROM facts WHERE sequence = ?", [last]);
  await refused("the last receipt hidden from the index");
  await home.sql("UPDATE receipts SET body = replace(body, 'mine-1234', 'gone-1234') WHERE sequence = ?", [last]);
  await refused("the last receipt moved to another session");
});
