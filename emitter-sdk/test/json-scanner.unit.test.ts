import fc from "fast-check";
import t from "tap";
import { JsonScanner } from "../json-scanner.ts";

function scan(text: Buffer, cuts: number[], keptBytes: number) {
  const scanner = new JsonScanner(keptBytes);
  const found = { text: "", deepest: 0, lengths: [] };
  const listener = {
    onSyntax(byte, depth) {
      found.text += String.fromCharCode(byte);
      found.deepest = Math.max(found.deepest, depth);
    },
    onString(length) {
      found.text += `"${scanner.content().toString()}"`;
      found.lengths.push(length);
    },
  };
  const places = [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
  for (const [at, end] of places.slice(1).entries()) scanner.push(text.subarray(places[at], end), listener);
  return found;
}

const depthOf = (value) =>
  value && typeof value === "object" ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

t.test("what it reports adds up to the text, with its depth, wherever the chunks part", async (t) => {
  const awkward = fc.string({ unit: fc.constantFrom("\\", '"', "[", "}", "é") });
  const value = fc.tuple(awkward, fc.jsonValue(), fc.dictionary(awkward, awkward));
  const property = fc.property(value, fc.array(fc.nat(), { maxLength: 40, size: "max" }), (value, cuts) => {
    const text = JSON.stringify(value);
    const found = scan(Buffer.from(text), cuts, 1_000_000);
    return found.text === text && found.deepest === depthOf(value);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});

t.test("of a long string it keeps the start, and tells the whole length", async (t) => {
  for (const cuts of [[], [3], [3, 5, 9]]) {
    t.same(scan(Buffer.from('["abcdefghij","k"]'), cuts, 4), { text: '["abcd","k"]', deepest: 1, lengths: [10, 1] });
  }
});
