import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home, jsonLines } from "../../../test-support/home.ts";
import { workANight } from "../../../test-support/night.ts";

const sender = new Home(t);
await workANight(sender);
await sender.stop();

/** Has no store of its own. */
const reader = new Home(t);
const temporary = (reader.env.TMPDIR = join(reader.folder, "tmp"));
mkdirSync(temporary);
const save = (name: string, text: string) => writeFileSync(join(reader.folder, name), text);
const exported = (await sender.cli("export", "--details")).stdout;
save("all.jsonl", exported);
save("bare.jsonl", (await sender.cli("export")).stdout);
save("key.pem", readFileSync(sender.paths.publicKey, "utf8"));

t.test("an export is listed, searched and reported as its store is", async (t) => {
  const listed = await reader.cli("list", "--json", "--from", "all.jsonl");
  t.strictSame(jsonLines(listed.stdout), await sender.list());
  t.match(listed.stderr, /^Intact, but the signer is unconfirmed\. The chain holds.*--key/);
  t.match(await reader.list("--from", "all.jsonl", "--path", ".env.example"), {
    length: 1,
    0: { input: { command: "cat .env.example" } },
  });

  const figuresOf = ({ stdout }: { stdout: string }) => ({ ...JSON.parse(stdout), chain: 0, notes: 0, from: 0 });
  const report = await reader.cli("report", "--json", "--from", "all.jsonl", "--key", "key.pem");
  t.strictSame(figuresOf(report), figuresOf(await sender.cli("report", "--json", "--all")));
  t.match(report, { code: 0, stderr: /^Verified\./ });
  t.match(
    (await reader.cli("report", "--from", "all.jsonl")).stdout,
    /signer is unconfirmed\n.*receipts of the file hold/,
  );
});

t.test("details that were left out are not called erased, and one receipt is a call by itself", async (t) => {
  const { stdout } = await reader.cli("list", "--from", "bare.jsonl");
  t.match(stdout, /Bash +\(details left out\)/);
  t.notMatch(stdout, "erased");
  save("one.json", exported.split("\n").find((line) => line.includes("rejected"))!);
  t.match(await reader.list("--from", "one.json", "--status", "failure"), { length: 1, 0: { error: "rejected" } });
});

t.test("nothing is shown of a file that does not verify, even of its sound start", async (t) => {
  save("edited.jsonl", exported.replace('"command":"ls"', '"command":"id"'));
  save("notes.txt", "hello");
  await reader.cli("key", "create", "other.key").then(({ stdout }) => stdout && save("other.pem", stdout));
  for (const command of ["list", "report", "ui"]) {
    t.match(await reader.cli(command, "--from", "edited.jsonl"), {
      code: 1,
      stdout: /^$/,
      stderr: /does not verify.*Receipt \d+/,
    });
  }
  t.match(await reader.cli("list", "--from", "notes.txt"), { code: 2, stdout: /^$/, stderr: /not evidence/ });
  t.match(await reader.cli("list", "--from", "absent.json"), { code: 2, stderr: /does not exist/ });
  t.match(await reader.cli("list", "--from", "all.jsonl", "--key", "other.pem"), { code: 1, stdout: /^$/ });
});

t.test("no copy of the evidence is left, and no home is made", async (t) => {
  t.strictSame(readdirSync(temporary), []);
  t.notOk(existsSync(reader.paths.home));
});
