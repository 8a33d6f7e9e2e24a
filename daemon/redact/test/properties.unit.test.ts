import fc from "fast-check";
import t from "tap";
import { LIMITS } from "../limits.ts";
import { createRedactor } from "../redactor.ts";
import { fence, generator, tokens } from "./generate.ts";
import { HARMLESS, PLACES } from "./places.ts";

const redactor = createRedactor();
const options = { seed: 7, numRuns: Number(process.env.RUNS ?? 3000) };
const secret = generator(1).password(24);
const samples = [
  ...PLACES.map((place) => place.replaceAll("§", secret)),
  ...HARMLESS,
  ...tokens(1).map(([, token]) => token),
];
const FRAGMENTS = [
  "password",
  "token",
  "Cookie",
  "=",
  ": ",
  '"',
  "'",
  "\\",
  "\n",
  " ",
  ",",
  ";",
  "[",
  "{",
  "}",
  "1234",
  secret,
];

/** Samples, whole and cut, among loose punctuation. */
const text = fc
  .array(
    fc.oneof(
      fc.constantFrom(...FRAGMENTS),
      fc.constantFrom(...FRAGMENTS),
      fc.tuple(fc.constantFrom(...samples), fc.nat(80)).map(([sample, length]) => sample.slice(0, length)),
    ),
    { maxLength: 5 },
  )
  .map((parts) => parts.join(""));

const document = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(text, tie("value"), { maxKeys: 3 }),
  ),
})).value;

t.test("a second redaction changes nothing", async (t) => {
  const settles = fc.property(text, (input) => {
    const once = redactor.text(input);
    return redactor.text(once) === once;
  });
  t.doesNotThrow(() => fc.assert(settles, options));
});

t.test("JSON text stays JSON", async (t) => {
  const parses = fc.property(document, fc.constantFrom(0, 2), (value, indent) => {
    JSON.parse(redactor.text(JSON.stringify(value, null, indent)));
  });
  t.doesNotThrow(() => fc.assert(parses, options));
});

t.test("a token on a line of its own is masked, whatever came before", async (t) => {
  const masked = fc.property(text, fc.constantFrom(...tokens(2)), (before, [, token]) => {
    return !redactor.text(`${before}\n${token}\n`).includes(token.slice(-12));
  });
  t.doesNotThrow(() => fc.assert(masked, options));
});

t.test("a secret is found across the edge of a chunk", async (t) => {
  for (let length = LIMITS.chunk - 8; length < LIMITS.chunk + 2; length++) {
    t.equal(redactor.text(`${"é".repeat(length)}pwd=${secret}`).slice(length), "pwd=[REDACTED:password]");
  }
});

t.test("a run of many megabytes overflows no stack", async (t) => {
  const run = generator(2)
    .alnum(1024)
    .repeat(12 * 1024);
  const openings = [
    "PASSWORD=",
    'password: "',
    "ya29.",
    "eyJhbGciOiJub25lIn0.eyJ9.",
    `${fence("BEGIN", "PRIVATE KEY")}\n`,
  ];
  for (const opening of openings) t.ok(redactor.text(`${opening}${run}"`).length < 100, opening);
});
