import t from "tap";
import { canonical } from "../canonical.ts";
import { digestOf } from "../digest.ts";
import type { EntryText } from "../entry.ts";
import { signNote } from "../signed-note.ts";
import { parseStatement } from "../statement.ts";
import { chainOf, newSigner, verifyText } from "./support.ts";

const signer = newSigner();
const details = { input: "ls", salt: "s" };
const runtime = { channel: "sdk", event: "call", details_hash: digestOf(canonical(details)) } as const;
const lines = chainOf(signer, [{ runtime }, { runtime }, { runtime }]);
const entries = lines.map((line) => `{"receipt":${line},"details":${JSON.stringify({ salt: "s", input: "ls" })}}`);

t.test("another kind of file is not evidence, and so has not failed", async (t) => {
  const files = [
    "",
    "\ufeff\r\n",
    '{"name":"shop","version":"1.0.0"}',
    '{"name":"shop","name":"twice"}',
    '{ // a comment\n"strict": true }',
    `{"type":"user","message":{"content":${JSON.stringify(lines[0])}}}\n{"type":"assistant"}\n`,
    '{"format":"A4","statement":"March","receipts":[1,2]}',
    '{"receipt":"groceries"}',
    '{"valid":true,"receipts":3}',
    "{}",
    "[]",
    "[1,2]",
    '[{"name":"shop"}]',
    "[section]\nkey = 1",
    "-----BEGIN PUBLIC KEY-----",
    "\0\0\0",
  ];
  for (const file of files) {
    t.match((await verifyText(file)).flaw, { code: "unreadable", message: /^This is not evidence/ }, file.slice(0, 40));
  }
});

t.test("a damaged or repeated part of an export fails it, and its receipt is named", async (t) => {
  const edits: ((line: string) => string)[] = [
    (line) => line.slice(0, -20),
    (line) => line.replace('"status"', "status"),
    (line) => line.replace('"status"', '"status":"failure","status"'),
    (line) => line.replace('"salt"', '"input":"rm","salt"'),
    (line) => line.replace('"receipt"', '"details":null,"receipt"'),
  ];
  for (const edit of edits) {
    for (const [index, entry] of entries.entries()) {
      const flaw = { code: "malformed", sequence: index + 1 };
      t.match((await verifyText(entries.with(index, edit(entry)).join("\n"))).flaw, flaw);
      t.match((await verifyText(edit(entry))).flaw, flaw, "taken alone");
    }
  }
  t.match((await verifyText(`${lines.join("\n")}\nAll is well.`)).flaw, { code: "malformed", sequence: 4 });
});

t.test("a signed statement may not repeat a member", async (t) => {
  const note = (claims: string) => signNote(`tool-receipts session statement v1\n{${claims}}\n`, "chain", signer);
  t.ok(parseStatement("session", note('"root":"r","session":"s","receipts":5')));
  t.notOk(parseStatement("session", note('"root":"r","session":"s","receipts":6,"receipts":5')));
});

t.test("a caller is handed the entries, as the text that was checked", async (t) => {
  const handed = async (text: string) => {
    const all: EntryText[] = [];
    t.ok((await verifyText(text, { onEntries: (batch) => void all.push(...batch) })).valid);
    return all;
  };
  const expected = lines.map((body, index) => ({ sequence: index + 1, body, details: canonical(details) }));
  t.strictSame(await handed(entries.join("\n")), expected);
  t.strictSame(await handed(JSON.stringify(JSON.parse(`[${entries.join()}]`), null, 2)), expected);
  t.strictSame(await handed(lines[1]!), [{ sequence: 2, body: lines[1], details: undefined }]);
});
