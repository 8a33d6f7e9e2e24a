import canonicalize from "canonicalize";
import fc from "fast-check";
import t from "tap";
import { canonical } from "../canonical.ts";
import type { Json } from "../json.ts";

t.test("keys are in UTF-16 order", async (t) => {
  t.equal(canonical({ 9: 1, 10: 2 }), '{"10":2,"9":1}');
  t.equal(canonical({ "\ufb01": 1, "\u{1f680}": 2 }), '{"\u{1f680}":2,"\ufb01":1}');
});

t.test("__proto__, toJSON, NUL and lone surrogates are data like any other", async (t) => {
  const value = JSON.parse('{"toJSON":{"b":1,"a":2},"__proto__":{"x":"\\u0000\\ud800"}}');
  t.equal(canonical(value), '{"__proto__":{"x":"\\u0000\\ud800"},"toJSON":{"a":2,"b":1}}');
});

t.test("any value is written as an independent implementation writes it", async (t) => {
  const agrees = fc.property(fc.jsonValue({ stringUnit: "grapheme" }), (value) => {
    const text = canonical(value as Json);
    return text === canonicalize(value) && canonical(JSON.parse(text)) === text;
  });
  t.equal(fc.check(agrees, { seed: 1, numRuns: 1000 }).counterexample, null);
});
