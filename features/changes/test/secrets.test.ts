import { randomBytes } from "node:crypto";
import t from "tap";
import { Project, recordingHome } from "../../../test-support/project.ts";
import { needsShared, shared } from "../../../test-support/shared.ts";

const home = await recordingHome(t);
/** So many characters of a secret in a row count as a leak. */
const PIECE = 14;
/** Only the end of a check's output is kept. */
const SAMPLES_PER_CHECK = 4;

type Sample = { kind: string; text: string; secret: string };

function leaked(samples: Sample[]) {
  const everything = [...new Set(home.everything().match(/[ -~]+/g))].join("\n");
  const pieces = new Map<string, string>();
  for (const { kind, secret } of samples)
    for (let at = 0; at + PIECE <= secret.length; at += 1) pieces.set(secret.slice(at, at + PIECE), kind);
  const short = samples.filter(({ secret }) => secret.length < PIECE && everything.includes(secret));
  const kinds = new Set(short.map(({ kind }) => kind));
  for (let at = 0; at < everything.length; at += 1) {
    const kind = pieces.get(everything.slice(at, at + PIECE));
    if (kind) kinds.add(kind);
  }
  return [...kinds];
}

t.test("no sample secret in a prompt, reply, diff or check reaches the home", needsShared("cases"), async (t) => {
  const { cases } = await import(shared("cases/secrets.mjs"));
  const samples: Sample[] = [];
  /** Each way in has secrets of its own, so that a leak names it. */
  function textsFor(way: string) {
    const own: Sample[] = cases(way);
    samples.push(...own.map((sample) => ({ ...sample, kind: `${way}: ${sample.kind}` })));
    return own.map(({ text }) => `${text}\n`);
  }
  const filesOf = (way: string, lineEnd = "\n") =>
    Object.fromEntries(textsFor(way).map((text, at) => [`${way}/${at}.txt`, text.replace(/\r?\n/g, lineEnd)]));

  const committed = ["deleted", "appended", "prepended", "indented", "replaced"].map((way) => filesOf(way));
  const project = Project.with(home, Object.assign({ "test.sh": "cat ../printed; exit $1" }, ...committed));
  const session = await project.session(`Telling prompt\n\n${textsFor("prompt").join("\n")}`);
  const end = await session.begin("Bash", { command: "./generate" });
  await session.story();
  project.write({ ...filesOf("added"), ...filesOf("crlf", "\r\n"), ...filesOf("replacing") });
  project.sh("mv replacing/* replaced");
  await end();
  await session.bash("rm -r deleted; sed -i '$a telling line' appended/*");
  await session.bash("sed -i '1i first' prepended/*; sed -i 's/^/  /' indented/*");
  for (const texts = textsFor("printed"); texts.length > 0; ) {
    project.write({ "../printed": `${texts.splice(0, SAMPLES_PER_CHECK).join("\n")}\ntelling output` });
    await session.bash(`sh test.sh ${texts.length % 8}`);
  }
  await session.stop(`Telling reply\n\n${textsFor("reply").join("\n")}`);
  await session.end();

  const { changes } = await session.story();
  t.equal(changes.filter(({ no_diff }) => !no_diff).length, 7 * cases().length);
  for (const kept of ["Telling prompt", "+telling line", "telling output", "Telling reply"])
    t.ok(home.everything().includes(kept), kept);
  t.strictSame(leaked([...samples, { kind: "kept", text: "", secret: "telling output" }]), ["kept"]);

  await home.cli("forget", "--session", session.id);
  t.equal(home.everything().match(/telling \w+|example\.com|appended\//gi), null, "forgetting leaves none of the text");
});

t.test("a secret is masked though what gives it away is outside the diff", async (t) => {
  const secrets = Array.from({ length: 12 }, () => randomBytes(48).toString("base64"));
  const [old, rotated, ...key] = secrets;
  const fence = (edge: string) => `-----${edge} PRIVATE KEY-----`;
  const manifest = (value?: string) =>
    `apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop\n  labels:\n    app: shop\n    tier: web\ndata:\n  upstream: ${value}\n`;
  const project = Project.with(home, {
    "tls.txt": [fence("BEGIN"), ...key, fence("END"), ""].join("\n"),
    "shop.yaml": manifest(old),
  });
  const session = await project.session();
  await session.bash("sed -i 6d tls.txt");
  await session.write("shop.yaml", manifest(rotated));
  await session.end();
  const diff = await session.diff();
  t.match(diff, /^-\[REDACTED:private-key\]$/m);
  t.match(diff, /^\+ {2}upstream: \[REDACTED/m);
  t.strictSame(leaked(secrets.map((secret, at) => ({ kind: `${at}`, text: "", secret }))), []);
});
