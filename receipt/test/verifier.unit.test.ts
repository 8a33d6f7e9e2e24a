import t from "tap";
import { canonical } from "../canonical.ts";
import { digestOf, signedText } from "../digest.ts";
import { toMultibase } from "../multibase.ts";
import { chainOf, newSigner, verifyLines } from "./support.ts";

const signer = newSigner();
const key = signer.publicKey;

/** As another producer would write and sign it. */
function foreign(body: string, change: (receipt: any) => void) {
  const receipt = JSON.parse(body);
  receipt.issuer.name = "another producer";
  change(receipt);
  receipt.proof.proofValue = toMultibase(signer.sign(signedText(receipt)));
  return receipt;
}

t.test("a chain verifies from its first key, across rotations", async (t) => {
  const lines = chainOf(signer, [{}, newSigner(), {}, newSigner(), {}]);
  t.match(verifyLines(lines, { key }), { valid: true, receipts: 5, signer: { confirmed: true } });
  t.match(verifyLines(lines), { valid: true, signer: { confirmed: false }, notChecked: [/unconfirmed/] });
  t.match(verifyLines(lines, { key: newSigner().publicKey }), {
    valid: false,
    flaw: { code: "signature", sequence: 1 },
  });
  for (const line of lines) t.equal(canonical(JSON.parse(line)), line);
});

t.test("no character of a receipt can be changed unnoticed", async (t) => {
  const [first = "", second = ""] = chainOf(signer, [{}, {}]);
  const unnoticed = [...second].flatMap((character, at) => {
    const edited = second.slice(0, at) + (character === "1" ? "2" : "1") + second.slice(at + 1);
    return verifyLines([first, edited], { key }).flaw?.sequence === 2
      ? []
      : [second.slice(Math.max(at - 20, 0), at + 1)];
  });
  t.same(unnoticed, []);
});

t.test("the first bad receipt is named", async (t) => {
  const [one, two, three] = chainOf(signer, [{}, {}, {}]);
  const other = chainOf(signer, [{}, {}]);
  t.match(verifyLines([one, three]).flaw, { code: "sequence", sequence: 2 });
  t.match(verifyLines([one, two, two]).flaw, { code: "sequence", sequence: 3 });
  t.match(verifyLines([two, three]).flaw, { code: "sequence", sequence: 1 });
  t.match(verifyLines([one, other[1]]).flaw, { code: "link", sequence: 2 });
  t.match(verifyLines([one, two!.replace('"status"', '"error":null,"status"')]).flaw, {
    code: "signature",
    sequence: 2,
  });
  t.match(verifyLines(["", " "]), { valid: false, flaw: { code: "empty" } });
});

t.test("a session's receipts are counted without holes", async (t) => {
  const nth = (count: number) => ({
    sessionId: "s",
    runtime: { channel: "sdk", event: "call", session_count: count } as const,
  });
  t.ok(verifyLines(chainOf(signer, [nth(1), {}, nth(2)])).valid);
  t.match(verifyLines(chainOf(signer, [nth(1), nth(3)])).flaw, { code: "session-count", sequence: 2 });
});

t.test("details match their commitment, or a later receipt says that they were erased", async (t) => {
  const details = { input: "ls", salt: "s" };
  const [call, forget] = chainOf(signer, [
    { runtime: { channel: "sdk", event: "call", details_hash: digestOf(canonical(details)) } },
    { runtime: { channel: "daemon", event: "forget", erased: [[1, 1]] } },
  ]).map((body) => JSON.parse(body));
  t.ok(verifyLines([{ receipt: call, details }]).valid);
  t.match(verifyLines([{ receipt: call, details: { ...details, input: "rm" } }]).flaw, {
    code: "details",
    sequence: 1,
  });
  t.match(verifyLines([{ receipt: call, details: null }]).flaw, { code: "details", sequence: 1 });
  t.match(
    verifyLines([
      { receipt: call, details: null },
      { receipt: forget, details: null },
    ]),
    { valid: true, erased: 1 },
  );
});

t.test("another producer's extra field is a note, and nothing may follow its terminal receipt", async (t) => {
  const [one, two] = chainOf(signer, [{}, {}]);
  const odd = foreign(one!, (receipt) => (receipt.credentialSubject.action.tool_name = "Bash"));
  t.match(verifyLines([odd], { key }), { valid: true, notes: [/action\.tool_name/] });
  const last = foreign(one!, (receipt) => (receipt.credentialSubject.chain.terminal = true));
  const next = foreign(
    two!,
    (receipt) => (receipt.credentialSubject.chain.previous_receipt_hash = digestOf(signedText(last))),
  );
  t.match(verifyLines([last, next], { key }).flaw, { sequence: 2, message: /terminal/ });
});
