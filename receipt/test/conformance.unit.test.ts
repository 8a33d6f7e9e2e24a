import { readFileSync } from "node:fs";
import t from "tap";
import { needsShared, shared } from "../../test-support/shared.ts";
import { canonical } from "../canonical.ts";
import { digestOf, signedText } from "../digest.ts";
import { didOf, keyFromDid, keyFromPem, pemOf, verificationMethodOf } from "../public-key.ts";
import { RISK_OF_ACTION } from "../taxonomy.ts";
import { verifyLines } from "./support.ts";

const SPEC = needsShared("agent-receipts-spec");
const vectors = (name: string) => JSON.parse(readFileSync(shared(`agent-receipts-spec/${name}.json`), "utf8"));

t.test("canonical form", SPEC, async (t) => {
  for (const { name, input, canonical: expected, expectedHash } of vectors("canonicalization_vectors")
    .canonicalization_vectors) {
    t.equal(canonical(input), expected, name);
    if (expectedHash) t.equal(digestOf(canonical(input)), expectedHash, name);
  }
});

t.test("receipt hashes", SPEC, async (t) => {
  // Two vectors give a builder's input, with null for what is not there. Our builder is given undefined for that.
  const asOurBuilderHasIt = (receipt: unknown) =>
    JSON.parse(JSON.stringify(receipt), (key, value) =>
      value === null && key !== "previous_receipt_hash" ? undefined : value,
    );
  const all = vectors("canonicalization_vectors").receipt_hash_vectors;
  for (const { name, receipt, expectedHash, preNormalizationInput } of all.filter((vector: any) => vector.receipt)) {
    const expected = all.find((other: any) => `SAME_AS_${other.name}` === expectedHash)?.expectedHash ?? expectedHash;
    t.equal(digestOf(signedText(preNormalizationInput ? asOurBuilderHasIt(receipt) : receipt)), expected, name);
  }
});

for (const version of ["v020", "v030", "v040", "v050"]) {
  t.test(`signed receipts of ${version}`, SPEC, async (t) => {
    const { keys, ...cases } = vectors(`${version}_vectors`);
    const key = keyFromPem(keys.publicKey)!;
    t.equal(pemOf(key), keys.publicKey);
    for (const [name, { receipt, receipts, expectedReceiptHash }] of Object.entries<any>(cases)) {
      if (!receipt && !receipts) continue;
      t.same(verifyLines(receipts ?? [receipt], { key }).flaw, undefined, name);
      if (receipt) t.equal(digestOf(signedText(receipt)), expectedReceiptHash, name);
    }
  });
}

t.test("a response's digest", SPEC, async (t) => {
  const { redactedResponse, expectedHash } = vectors("v020_vectors").responseHash;
  t.equal(digestOf(canonical(redactedResponse)), expectedHash);
});

t.test("a repeated idempotency key is one note, and no failure", SPEC, async (t) => {
  const { keys, duplicateIdempotencyChain } = vectors("v040_vectors");
  const { valid, notes } = verifyLines(duplicateIdempotencyChain.receipts, { key: keyFromPem(keys.publicKey) });
  t.ok(valid);
  t.equal(notes.length, 1);
  t.match(notes[0], duplicateIdempotencyChain.duplicateKey);
});

t.test("malformed receipts and chains fail", SPEC, async (t) => {
  const { keys, receipts, chains } = vectors("malformed_vectors");
  for (const bad of [...receipts, ...chains]) {
    t.match(
      verifyLines(bad.receipts ?? [bad.receipt], { key: keyFromPem(keys.publicKey) }),
      { valid: false, flaw: { code: /^(proof|signature|link)$/ } },
      bad.name,
    );
  }
});

t.test("did:key", SPEC, async (t) => {
  for (const { public_key_hex: hex, did, did_document: document } of vectors("did_key_vectors").vectors) {
    t.equal(didOf(Buffer.from(hex, "hex")), did);
    t.equal(Buffer.from(keyFromDid(did)!).toString("hex"), hex);
    t.equal(verificationMethodOf(did), document.assertionMethod[0]);
  }
});

t.test("another producer's key rotation", SPEC, async (t) => {
  const [one, two] = vectors("did_key_vectors").vectors.map(({ did }: any) => keyFromDid(did));
  t.ok(verifyLines([vectors("rotation_example")], { key: two }).valid);
  t.notOk(verifyLines([vectors("rotation_example")], { key: one }).valid);
});

t.test("our action types have the taxonomy's risk, or a prefix of our own", SPEC, async (t) => {
  const actions = Object.values<any>(vectors("action-types").domains).flatMap((domain) => domain.actions);
  for (const [type, risk] of Object.entries(RISK_OF_ACTION)) {
    if (type === "unknown" || type.startsWith("dev.tool-receipts.")) continue;
    t.equal(risk, actions.find((action) => action.type === type)?.risk_level, type);
  }
});
