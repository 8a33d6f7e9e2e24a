import fc from "fast-check";
import t from "tap";
import { JsonReader } from "../json-reader.ts";

function readerOf(text: string, chunkBytes = 65536) {
  async function* chunks() {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  return new JsonReader(chunks());
}

const awkward = fc.string({
  unit: fc.constantFrom('"', "\\", ":", ",", "{", "}", "[", "]", " ", "\n", "é", "😀", "a"),
});
const values = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.dictionary(awkward, fc.oneof(awkward, fc.array(awkward))));

t.test("it reads what JSON.parse reads, however the text is cut into chunks", async (t) => {
  const property = fc.asyncProperty(
    fc.array(values),
    fc.nat(2),
    fc.integer({ min: 1, max: 40 }),
    async (list, indent, size) => {
      const read = [];
      const reader = readerOf(JSON.stringify(list, null, indent), size);
      for await (const item of reader.items()) read.push(item);
      return JSON.stringify(read) === JSON.stringify(list) && (await reader.peek()) === "";
    },
  );
  await t.resolves(fc.assert(property, { seed: 5, numRuns: 150 }));
});

t.test("a repeated member is refused at any depth, and in any spelling", async (t) => {
  for (const text of [
    '{"a":1,"a":1}',
    '[{"b":{"a":{"a":1},"c":[],"a" : 2}}]',
    '{"a":1,"\\u0061":2}',
    '{"/":1,"\\/":2}',
    '{"":1,"":2}',
    '{"__proto__":1,"__proto__":2}',
  ]) {
    await t.rejects(readerOf(text, 3).value(), /twice/, text);
  }
  for (const text of ['{"a":{"a":1},"b":[{"a":1},{"a":2}]}', '{"a":"a","A":"\\"a\\":1,\\"a\\":2"}']) {
    t.same(await readerOf(text, 3).value(), JSON.parse(text));
  }
});

t.test("what is not JSON, too deep or too long is refused", async (t) => {
  const all = async (text: string) => {
    for await (const _ of readerOf(text).items());
  };
  for (const text of ["[", "[1,]", "[,1]", "[1 2]", "[1}", '["a]', "[{]}]", "[tru]", '[{"\\x":1}]']) {
    await t.rejects(all(text), /it is not JSON/, text);
  }
  await t.rejects(readerOf("[".repeat(100_000)).value(), /nested too deeply/);
  await t.rejects(readerOf(`"${"a".repeat(3 << 20)}"`).value(1 << 20), /limit of 1 MB/);
});
