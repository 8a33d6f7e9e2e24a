import { generateKeyPairSync, sign } from "node:crypto";
import { posix } from "node:path";
import fc from "fast-check";
import t from "tap";
import * as node from "../../receipt/primitives.ts";
import * as browser from "../src/verifier/node.ts";
import * as twin from "../src/verifier/primitives.ts";

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const holds = (property: fc.IProperty<any>) => () => fc.assert(property, { seed: 3, numRuns: 200 });

t.test("the browser's primitives agree with Node's", async (t) => {
  t.same(Object.keys(twin), Object.keys(node));
  const encodings = fc.constantFrom<node.Encoding>("hex", "base64", "base64url");
  const coding = fc.property(fc.uint8Array({ maxLength: 80 }), encodings, (bytes, encoding) => {
    const text = node.encode(bytes, encoding);
    return twin.encode(bytes, encoding) === text && hex(twin.decode(text, encoding)) === hex(bytes);
  });
  const leniency = fc.property(fc.string(), encodings, (text, encoding) => {
    return hex(twin.decode(text, encoding)) === hex(node.decode(text, encoding));
  });
  const hashing = fc.property(fc.string({ unit: "binary" }), (text) => {
    const [one, other] = [node.sha256(text), node.sha256(`${text}\ud800`)];
    return twin.sha256(`${text}\ud800`) === other && twin.sha256Pair(one, other) === node.sha256Pair(one, other);
  });
  const paths = fc.property(fc.string({ unit: fc.constantFrom("/", ".", "..", "a") }), (path) => {
    return browser.posix.normalize(path) === posix.normalize(path);
  });
  for (const property of [coding, leniency, hashing, paths]) t.doesNotThrow(holds(property));
});

t.test("both accept and refuse the same signatures", async (t) => {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const key = publicKey.export({ type: "spki", format: "der" }).subarray(-32);
  const signature = sign(null, Buffer.from("é"), privateKey);
  const identity = Buffer.alloc(32).fill(1, 0, 1);
  for (const { verifySignature } of [node, twin]) {
    t.ok(verifySignature(signature, "é", key));
    t.notOk(verifySignature(signature, "e", key));
    t.notOk(verifySignature(signature.subarray(1), "é", key));
    t.notOk(verifySignature(Buffer.alloc(64, 255), "é", Buffer.alloc(32, 255)));
    t.notOk(verifySignature(Buffer.concat([identity, Buffer.alloc(32)]), "anything", identity), "a key of small order");
  }
});
