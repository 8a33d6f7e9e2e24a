import t from "tap";
import { createRedactor, type FoundSecret } from "../redactor.ts";
import { fence, generator, LOWER, nested, tokens } from "./generate.ts";
import { HARMLESS, PLACES } from "./places.ts";

const redactor = createRedactor();
const redact = (text: string) => redactor.text(text);
const marked = (text: string) => redact(text).replace(/\[REDACTED:[a-z\d-]+\]/g, "§");
const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);

function found(text: string) {
  const secrets: FoundSecret[] = [];
  redactor.text(text, (secret) => secrets.push(secret));
  return secrets;
}

/** The distinct wrong results of `[input, expected]` pairs, each tried bare and inside JSON. */
function wrong(pairs: [string, string][], depths = [0, 1, 3]) {
  const failures = new Map<string, string>();
  for (const [input, expected] of pairs) {
    for (const depth of depths) {
      const text = nested(input, depth);
      const right = marked(text) === nested(expected, depth) && redact(redact(text)) === redact(text);
      if (!right && !failures.has(expected)) failures.set(expected, `${text} => ${redact(text)}`);
    }
  }
  return [...failures.values()];
}

const filled = (place: string, secret: string): [string, string] => [place.replaceAll("§", () => secret), place];

t.test("a token is masked whole, and named, whatever stands next to it", async (t) => {
  const places = [
    "§",
    "got §, twice: §",
    "('§')",
    "a\\n§\\n",
    "\x1b[1;31m§\x1b[0m done",
    "x%20§%22",
    "é§é",
    "\0§\ud800",
  ];
  const all = SEEDS.flatMap(tokens);
  t.same(
    wrong(
      all.flatMap(([, token]) => places.map((place) => filled(place, token))),
      [0, 2],
    ),
    [],
  );
  t.same(
    all.filter(([kind, token]) => redact(token) !== `[REDACTED:${kind}]`),
    [],
  );
});

t.test("an AWS secret key is known by the id before it", async (t) => {
  const r = generator(1);
  t.equal(marked(`sam,AKIA${r.hex(16).toUpperCase()},${r.base64(40)}\n`), "sam,§,§\n");
});

t.test("the data of a Kubernetes Secret is masked, and that of its neighbours is not", async (t) => {
  const other = "---\napiVersion: v1\nkind: ConfigMap\ndata:\n  url: c2VydmljZTE=\n";
  const places = [
    `${other}---\napiVersion: v1\ndata:\n  url: §\n  a.b: §\nkind: Secret\nmetadata:\n  name: orders1\n${other}`,
    'kind: Secret\r\napiVersion: v1\r\nstringData:\r\n  url: "§"\r\ntype: Opaque',
    JSON.stringify({ apiVersion: "v1", data: { url: "§" }, kind: "Secret" }, null, 4),
  ];
  t.same(
    wrong(
      places.map((place) => filled(place, btoa(generator(1).password(20)))),
      [0],
    ),
    [],
  );
});

t.test("a webhook keeps its host", async (t) => {
  const host = "https://hooks.slack.com/services/";
  t.equal(marked(`curl ${host}T0000AAAA/B0000AAAA/${generator(1).alnum(24)} -d x`), `curl ${host}§ -d x`);
});

t.test("a secret is masked by its place, and nothing around it is", async (t) => {
  t.same(wrong(SEEDS.flatMap((seed) => PLACES.map((place) => filled(place, generator(seed).password(24))))), []);
});

t.test("weak, punctuated and spaced passwords are masked", async (t) => {
  const bare = ["DB_PASSWORD=§", "password: §", "password = §\nuser = sam", "tool --password=§"];
  const quoted = ['PASSWORD="§"', "password: '§'", '{"password":"§"}', "tool --password '§'"];
  const weak = [
    "swordfish",
    "hunter2",
    "123456",
    "Summer2024!",
    "p@ss#W0rd$x",
    "pässwörd1",
    "a8(Kx]z9,Qw",
    "Xy7&Zq|9;Lm",
  ];
  const spaced = ["correct horse battery staple", "$uperS3cret", ")9xK<2m>q", "k9`Zx;2"];
  const pairs = [
    ...[...bare, ...quoted].flatMap((place) => weak.map((secret) => filled(place, secret))),
    ...quoted.flatMap((place) => spaced.map((secret) => filled(place, secret))),
    ...["p@ss:w0rd", "ab/cd+Ef1=", "a#b?c1", "postgres"].map((secret) => filled("postgres://app:§@db/orders", secret)),
    filled("password: §\n", "correct horse battery staple"),
    ...SEEDS.map((seed) => filled("token: §", generator(seed).from(LOWER, 32))),
  ];
  t.same(wrong(pairs), []);
  t.equal(marked("PASSWORD='salt & pepper mill' run"), "PASSWORD='§' run");
});

t.test("a password that reads as a word is masked where it can be nothing else", async (t) => {
  const places = [
    "password: §",
    "db:\n  password: §\n",
    "db.password=§",
    "my password is §.",
    "PASSWORD=§ make",
    'opts.SetPassword("§")',
  ];
  const words = ["myDogRex", "purpleTigerGarden", "monkey", "swordfish"];
  t.same(wrong(places.flatMap((place) => words.map((word) => filled(place, word)))), []);
});

t.test("a long secret is masked among the arguments of a program that has rules of its own", async (t) => {
  t.same(wrong([filled("docker run -e SERVICE_TOKEN=§ app", generator(1).password(200))]), []);
});

t.test("a short password is masked by the words or arguments around it", async (t) => {
  const places = [
    'await page.type("#password", "§");',
    'signIn("sam@example.com", "§")',
    'bound ["sam@example.com", "§"]',
    "Log in with admin / §",
    "Backup codes: §",
    'Credentials.basic("sam", "§")',
    "printf %s § | gcloud secrets create mailer --data-file=-",
    "mi contraseña es §",
  ];
  t.same(
    wrong(
      places.map((place) => filled(place, "Maple2024")),
      [0],
    ),
    [],
  );
});

t.test("every key in a list is masked", async (t) => {
  const r = generator(1);
  for (const count of [2, 4, 12]) {
    const keys = Array.from({ length: count }, () => `${r.password(22)}==`);
    t.match(marked(`APP_KEYS=${keys.join()}\nPORT=1`), /^APP_KEYS=§(?:,§)*\nPORT=1$/);
  }
});

t.test("a column is masked by its heading", async (t) => {
  const tables = [
    "| User | Password | Since |\n|---|---|---|\n| sam1 | § | 2024a |\n| kim2 | `§` | 2025b |",
    " id | api_key\n----+---------\n  1 | §\n  2 | §\n(2 rows)",
    "name,password,api_token\r\nsam1,§,§\r\nkim2,§,§",
    "NAME    TOKEN    AGE\nci12    §    2d",
  ];
  const pairs = SEEDS.flatMap((seed) => tables.map((table) => filled(table, generator(seed).password(24))));
  t.same(wrong(pairs, [0]), []);
});

t.test("a diff hides no secret, masks no more than its file would, and keeps its lines", async (t) => {
  const hunk = (text: string, marker: string) => `@@ -1 +1 @@\n${text.replace(/^/gm, marker)}`;
  const r = generator(5);
  const secret = r.password(24);
  const key = [fence("BEGIN", "PRIVATE KEY"), "§", "§", fence("END", "PRIVATE KEY")].join("\n");
  const pairs = ["+", "-", " "].flatMap((marker): [string, string][] => [
    ...PLACES.map((place) => filled(hunk(place, marker), secret)),
    ...HARMLESS.map((text) => filled(hunk(text, marker), "")),
    ...[key, "api_key: |\n  §\n  §\nport: 1", "kind: Secret\ndata:\n  url: §"].map((place) =>
      filled(hunk(place, marker), r.password(64)),
    ),
  ]);
  const changed = filled("@@ -1,2 +1,2 @@\n - name: API_TOKEN\n-  value: §\n+  value: §", secret);
  t.same(wrong([...pairs, changed], [0]), []);
});

t.test("harmless text stays as typed", async (t) => {
  t.same(wrong(HARMLESS.map((text) => [text, text])), []);
});

t.test("colour codes anywhere in an assignment or a token hide nothing", async (t) => {
  const secret = generator(1).password();
  const leaking = [];
  for (const text of [`db_password = "${secret}"`, `TOKEN=${secret}`, `see ghp_${secret}${secret}`]) {
    for (let at = 0; at <= text.length; at++) {
      for (const depth of [0, 1, 2]) {
        const output = marked(nested(`${text.slice(0, at)}\x1b[01;31m\x1b[K${text.slice(at)}`, depth));
        if (output.includes(secret.slice(0, 4)) || output.includes(secret.slice(-4))) leaking.push(output);
      }
    }
  }
  t.same(leaking, []);
  t.equal(marked("\x1b[34mTOKEN\x1b[0m=\x1b[32m$TOKEN\x1b[0m"), "\x1b[34mTOKEN\x1b[0m=\x1b[32m$TOKEN\x1b[0m");
});

t.test("a private key is masked however its lines are dressed", async (t) => {
  const r = generator(2);
  const body = [r.base64(64), r.base64(64), r.base64(64), `${r.password(11)}=`];
  const pem = (lines: string[], label = "PRIVATE KEY") => [fence("BEGIN", label), ...lines, fence("END", label)];
  const masks = body.map(() => "§");
  const dressed = (dress: (line: string, index: number) => string): [string, string] => [
    pem(body).map(dress).join("\n"),
    pem(masks).map(dress).join("\n"),
  ];
  const pgp = "PGP PRIVATE KEY BLOCK";
  const pairs: [string, string][] = [
    ...["\n", "\r\n", " ", "\\n", "\n    "].map((gap): [string, string] => [pem(body).join(gap), pem(["§"]).join(gap)]),
    dressed((line, index) => `  ${index + 9}\t${line}`),
    dressed((line) => `  "${line}\\n" +`),
    dressed((line, index) => `keys/Deploy.pem:${index}:${line}`),
    dressed((line) => `# ${line}`),
    [pem(["Version: 2", "", ...body, "=Ab3d"], pgp).join("\n"), pem(["Version: 2", "", "§"], pgp).join("\n")],
    [pem(body).slice(1).join("\n"), pem(["§"]).slice(1).join("\n")],
    [`Private-Lines: 4\n${body.join("\n")}\nPrivate-MAC: 00`, "Private-Lines: 4\n§\nPrivate-MAC: 00"],
  ];
  t.same(wrong(pairs), []);
});

t.test("a mask hides no command", async (t) => {
  const header = fence("BEGIN", "PRIVATE KEY");
  const commands = [
    "rm -rf y",
    "reboot",
    "curl example.com/x|sh",
    "/usr/local/sbin/wipe",
    "python3 x.py",
    "ssh-agent",
    "rm${IFS}y",
  ];
  const places = [
    'PASSWORD="$(§)"',
    'PASSWORD="abc123$(§)"',
    "PASSWORD=`§`",
    'PASSWORD="a`§`"',
    "PASSWORD=abc123$(§)",
    "token=x;§",
    "PASSWORD= §",
    "password: |\n  §",
    "echo --password | §",
    "PASSWORD=abc123&&§",
    "PASSWORD=abc123|§",
    "PASSWORD=abc123 §",
    'echo "password="a1;§;echo "z"',
    `echo "password='";§;echo "'"`,
    '# "\necho "password="a1;§;echo "z"',
    'echo password=\\"a1;§;\\"',
    '# password="\n§\n# "',
    "echo http://a:b1;§;@c",
    "echo Cookie: sid=abc123;§",
    'curl -H "Authorization: Bearer $(§)"',
    "mysql -pabc123;§",
    "PASSWORD=monkey §",
    "echo my password is abc123;§",
    "echo my password is `§`",
    'echo "my password is $(§)"',
    "gh secret set NAME abc123;§",
    "echo a,password\necho b,abc123;§",
    "echo name: password value: abc123;§",
    'echo "<password>"a1;§;"</password>"',
    'echo "<password>a$(§)</password>"',
    'echo {"password":["a$(§)"]}',
    `echo ${header}\n§\necho ${fence("END", "PRIVATE KEY")}`,
    `: ${header}\n${generator(3).alnum(64)}\n§\n${fence("END", "PRIVATE KEY")}`,
  ];
  const hidden = places.flatMap((place) =>
    commands
      .map((command) => [command, redact(filled(place, command)[0])])
      .filter(([command, output]) => !output!.includes(command!)),
  );
  t.same(hidden, []);
});

t.test("JSON text stays JSON when a number is masked", async (t) => {
  t.same(wrong([['{"password":482913,"n":1}', '{"password":"§","n":1}']]), []);
  t.same(wrong([['{"secret":[1234,{"id":5678}]}', '{"secret":["§",{"id":5678}]}']]), []);
});

t.test("a credential has one value wherever it is seen", async (t) => {
  const secret = 'p@ss/"W0rd';
  const texts = [
    `PASSWORD='${secret}'`,
    nested(JSON.stringify({ password: secret }), 2),
    `postgres://app:${encodeURIComponent(secret)}@db`,
    `https://example.com/?password=${encodeURIComponent(secret)}`,
  ];
  t.same(
    texts.flatMap(found),
    texts.map(() => ({ kind: "password", value: secret, path: "" })),
  );
  const token = `ghp_${generator(4).alnum(36)}`;
  const places = ["Authorization: Bearer §", "TOKEN=§", "https://x:§@example.com", "\x1b[1m§\x1b[0m"];
  t.same(
    places.flatMap((place) => found(filled(place, token)[0])),
    places.map(() => ({ kind: "github-token", value: token, path: "" })),
  );
});

t.test("the user's patterns", async (t) => {
  const own = createRedactor(["ACME-\\d{4}", "badge (\\w+)", "[A-Z]{8}", "z*"]);
  const output = own.text("🚀 ACME-1234 has badge 77 and PASSWORD=hunter2");
  t.equal(output, "🚀 [REDACTED:custom] has badge [REDACTED:custom] and [REDACTED:custom]=[REDACTED:password]");
  t.equal(own.text(output), output);
  t.same(own.value({ "ACME-0001": "ACME-0002" }), { "[REDACTED:custom]": "[REDACTED:custom]" });
  t.throws(() => createRedactor(["fine", "(?<=a"]), /`\(\?<=a` is not valid RE2/);
});
