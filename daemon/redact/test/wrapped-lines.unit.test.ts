import t from "tap";
import { createRedactor, type FoundSecret } from "../redactor.ts";
import { generator, nested } from "./generate.ts";

const redactor = createRedactor();
const marked = (text: string) => redactor.text(text).replace(/\[REDACTED:[a-z\d-]+\]/g, "§");

/** Each has the text before a value, what stands between its lines, and the text after it. */
const WRAPPINGS = [
  ["api_key: |\n  ", "\n  ", "\nnext: 1"],
  ["  - password: >-\n      ", "\n      ", "\n    user: sam"],
  ["client_secret: ", "\n  ", "\nregion: eu"],
  ["SIGNING_KEY=", "\n", "\nSHELL=/bin/bash"],
  ['SIGNING_KEY="', "\n", '"\nDEBUG=1'],
  ["export API_KEY='", "\n", "' && make"],
  ['secret = """\n', "\n", '\n"""\nport = 1'],
  ["db.password=", "\\\n    ", "\ndb.user=sam"],
  ["Authorization: Basic ", "\n", "\nAccept: */*"],
] as const;

t.test("a value that is wrapped over lines is masked whole, as one secret", async (t) => {
  const wrong = new Set<string>();
  for (let seed = 0; seed < 30; seed += 1) {
    const random = generator(seed);
    const lines = [random.password(76), random.base64(76), `${random.alnum(2 + seed)}==`];
    for (const [before, between, after] of WRAPPINGS) {
      for (const ending of ["\n", "\r\n"]) {
        const saved = (text: string) => text.replaceAll("\n", ending);
        const text = saved(before + lines.join(between) + after);
        if (marked(text) !== saved(`${before}§${after}`)) wrong.add(marked(text));
        const inJson = marked(nested(text, 1));
        if (lines.some((line) => JSON.stringify(JSON.parse(inJson)).includes(line))) wrong.add(inJson);
        const secrets: FoundSecret[] = [];
        redactor.text(text, (secret) => secrets.push(secret));
        if (secrets.map(({ value }) => value).join() !== lines.join("")) wrong.add(`the value in ${text}`);
      }
    }
  }
  t.same([...wrong], []);
});

t.test("what follows a secret's line stays, unless it can only be more of the secret", async (t) => {
  const secret = generator(1).password(64);
  for (const after of [
    "\nreboot",
    "\n  reboot",
    "\n  rm -rf build",
    "\n  ./x9Kq2aB7z",
    "\nOTHER=a1b2c3",
    "\\\n  psql",
    "\n\n4f9a1c7e2b8d",
  ]) {
    t.equal(marked(`PASSWORD=${secret}${after}`), `PASSWORD=§${after}`);
  }
  t.equal(marked("PASSWORD=hunter22\n4f9a1c7e2b8d"), "PASSWORD=§\n4f9a1c7e2b8d");
  t.equal(marked("PASSWORD=hunter22\n  /tmp/x9Kq2aB7z"), "PASSWORD=§\n  /tmp/x9Kq2aB7z");
  t.equal(marked('PASSWORD="hunter22\ncurl example.com\n"'), 'PASSWORD="§\ncurl example.com\n"');
});

t.test("a block, a comment or a blank line does not end the data of a Kubernetes Secret", async (t) => {
  const random = generator(2);
  const manifest = (value: () => string, block: string) =>
    `kind: Secret\nstringData:\n  one: ${value()}\n\n  # the rest\n  two: |\n    ${block}\n  note: |\n    host: db.example\n    db: ${value()}\n  "three": ${value()}\ntype: Opaque`;
  const text = manifest(() => random.password(), `${random.password(64)}\n    ${random.password(20)}`);
  t.equal(
    marked(text),
    manifest(() => "§", "§"),
  );
});
