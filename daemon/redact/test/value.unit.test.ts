import t from "tap";
import type { Json } from "../../../receipt/json.ts";
import { createRedactor, type FoundSecret } from "../redactor.ts";
import { generator } from "./generate.ts";

const redactor = createRedactor();
const r = generator(1);
const marked = (value: Json) => JSON.stringify(redactor.value(value)).replace(/\[REDACTED:[a-z\d-]+\]/g, "§");

t.test("members are masked by their keys and their neighbours", async (t) => {
  const secret = r.password();
  const documents: Json[] = [
    { password: "§", user: "sam" },
    { env: { GITHUB_TOKEN: "§", HOME: "/home/sam" } },
    { secrets: { db: "§", more: ["§", { deep: "§" }] } },
    { credentials: { username: "sam", code: "§" } },
    { headers: { Authorization: "Bearer §", Cookie: "lang=en; sid=§", "Set-Cookie": ["a=§; Path=/"] } },
    { headers: [["X-Api-Key", "§"]] },
    { env: [{ value: "§", name: "DB_PASSWORD" }] },
    { cookies: [{ name: "sid", value: "§", domain: "example.com" }] },
    { argv: ["tool", "--password", "§", "--token", "--verbose", "--api-key=§"] },
    { argv: ["/usr/bin/curl", "-u", "sam:§"] },
    { command: "mysql", args: ["-p§"] },
    { kind: "Secret", data: { url: "§" }, metadata: { name: "db" } },
    { element: "Password field", ref: "e4", text: "§" },
    {
      fields: [
        { name: "Email", value: "sam1@example.com" },
        { name: "Enter password", value: "§" },
      ],
    },
    { Name: "/app/mailer", Type: "SecureString", Value: "§" },
    { command: "gh", args: ["secret", "set", "NAME", "--body", "§"] },
    { kty: "RSA", n: "public", d: "§", qi: "§" },
  ];
  for (const document of documents) {
    const expected = JSON.stringify(document);
    const input = JSON.parse(expected.replaceAll("§", secret));
    t.equal(marked(input), expected);
    t.equal(JSON.stringify(input), expected.replaceAll("§", secret), "the input is left as it was");
    const once = redactor.value(input);
    t.equal(redactor.value(once), once, "a second redaction changes nothing");
  }
  t.equal(marked({ password: 482913, n: 1 }), '{"password":"§","n":1}');
  t.equal(marked({ password: "this is the one for me", secret: "a;b c" }), '{"password":"§","secret":"§"}');
});

t.test("a harmless value comes back as the same object", async (t) => {
  const value = {
    session_id: r.hex(32),
    key: r.hex(32),
    max_tokens: 128000,
    password: null,
    hasToken: true,
    token: "$TOKEN",
    fields: ["password", "email"],
    properties: { password: { type: "string", description: "Typed twice", minLength: 128 } },
  };
  t.equal(redactor.value(value), value);
  t.equal((redactor.value({ value, password: "hunter2" }) as any).value, value);
});

t.test("secrets as keys are masked, kept apart, and left out of paths", async (t) => {
  const [first, second] = [`ghp_${r.alnum(36)}`, `ghp_${r.alnum(36)}`];
  const secrets: FoundSecret[] = [];
  const input = { seen: { [first]: [{ password: "hunter2" }], [second]: "b", "[REDACTED:github-token]": "c" } };
  t.strictSame(
    redactor.value(input, (secret) => secrets.push(secret)),
    {
      seen: {
        "[REDACTED:github-token]#2": [{ password: "[REDACTED:password]" }],
        "[REDACTED:github-token]#3": "b",
        "[REDACTED:github-token]": "c",
      },
    },
  );
  t.same(secrets, [
    { kind: "github-token", value: first, path: "seen" },
    { kind: "password", value: "hunter2", path: "seen.[REDACTED:github-token].0.password" },
    { kind: "github-token", value: second, path: "seen" },
  ]);
});

t.test("__proto__, NUL and lone surrogates stay data", async (t) => {
  const text = String.raw`{"__proto__":{"password":"§","a":"\u0000\ud800"},"\udfff":"TOKEN=§\u0000\ud800"}`;
  t.equal(marked(JSON.parse(text.replaceAll("§", r.password()))), text);
});
