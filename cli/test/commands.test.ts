import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { parseTime } from "../../common/time.ts";
import { CLI, Home, jsonLines, run, until } from "../../test-support/home.ts";
import { ROOT } from "../../test-support/shared.ts";

const home = await Home.started(t);
const emitter = await home.connect();
const emit = (index: number) =>
  emitter.emit({
    tool: index % 2 ? "Bash" : "Read",
    sessionId: index < 100 ? "first-session" : "fine-session",
    callId: `c${index}`,
    input: { command: `echo ${index}` },
    error: index % 100 === 3 ? "broke" : undefined,
  });
await Promise.all(Array.from({ length: 700 }, (_, index) => emit(index)));

t.test("list hides no row, and says when it shows only the newest", async (t) => {
  t.equal((await home.list()).length, 701);
  t.match((await home.cli("list")).stdout, /echo 650\n[\s\S]*echo 699\nShowing the newest 50\. There are more/);
  t.equal((await home.cli("list", "--all")).stdout.trimEnd().split("\n").length, 702);
  t.same(
    (await home.list("-n", "2")).map((call) => call.correlation_id),
    ["c698", "c699"],
  );
});

t.test("list filters", async (t) => {
  const counts: [string[], number][] = [
    [["--session", "first"], 100],
    [["--tool", "bash", "--session", "fine-session"], 300],
    [["--status", "failure"], 7],
    [["--channel", "daemon"], 1],
    [["--since", "1h", "--until", "today"], 701],
    [["--until", "1h"], 0],
    [["--since", "2999-01-01"], 0],
    [["--tool", "' OR 1=1 --"], 0],
  ];
  for (const [words, count] of counts) t.equal((await home.list(...words)).length, count, words.join(" "));
});

t.test("wrong usage exits 2, and says what is wrong", async (t) => {
  const mistakes: [string[], RegExp][] = [
    [[], /Name a command/],
    [["verfy"], /verify/],
    [["list", "--stat", "x"], /stat/],
    [["list", "--session", "fi"], /Several sessions/],
    [["list", "--since", "01/02/2027"], /day first or month first/],
    [["list", "--tool", "a", "--tool", "b"], /twice/],
    ...["since", "project", "from", "grep", "agent"].map((name) => [["list", `--no-${name}`], /no --no- form/] as any),
    [["list", "--path.x", "y"], /no dot/],
    [["list", "--grep.x", "y"], /no dot/],
    [["verify", "--no-checkpoint"], /no --no- form/],
    [["list", "--key", "signer.pem"], /needs the second:\n key -> from/],
    [["show", "x"], /whole number/],
    [["verify", "absent.jsonl"], /does not exist/],
    [["verify", "--key", home.paths.store], /not an Ed25519 public key/],
  ];
  for (const [words, stderr] of mistakes) t.match(await home.cli(...words), { code: 2, stderr }, words.join(" "));
});

t.test("an export verifies as people save it, and an edit of it is named", async (t) => {
  const lines = (await home.cli("export")).stdout.trimEnd().split("\n");
  t.same(
    lines,
    (await home.sql("SELECT body FROM receipts")).map(({ body }) => body),
  );
  const verify = (text: string) => {
    writeFileSync(join(home.folder, "export.jsonl"), text);
    return home.verify("export.jsonl", "--key", home.paths.publicKey);
  };
  t.match(await verify(`\ufeff${lines.join("\r\n\r\n")}`), {
    code: 0,
    receipts: 701,
    notChecked: [/cut from the end/],
  });
  t.match(await verify(lines.with(650, lines[650]!.replace('"success"', '"pending"')).join("\n")), {
    code: 1,
    flaw: { code: "signature", sequence: 651 },
  });
  t.match(await verify(lines.join("\n").slice(0, -9)), { code: 1, flaw: { sequence: 701 } });
  t.match(await verify(""), { code: 2, stderr: /This is not evidence/ });
  t.match(await verify("sequence,tool\n1,Bash\n"), { code: 2 });
});

t.test("a closed pipe is no failure", async (t) => {
  const { stderr, code } = await run(
    ["bash", "-c", 'set -o pipefail; "$0" "$1" export | head -1', process.execPath, CLI],
    { env: home.env },
  );
  t.same({ stderr, code }, { stderr: "", code: 0 });
});

t.test("recorded text can't steer the terminal", async (t) => {
  const hostile = "\x1b[2J\x9b31m\u202e\r\n    999  forged row";
  const { sequence } = await emitter.emit({
    tool: hostile,
    sessionId: hostile,
    callId: hostile,
    input: { command: hostile, [hostile]: 1 },
    error: hostile,
  });
  for (const words of [["list"], ["list", "--json"], ["show", `${sequence}`], ["show", `${sequence}`, "--json"]]) {
    t.notMatch((await home.cli(...words)).stdout, /[\x1b\x9b\u202e\r]|^ *999 +forged/m, words.join(" "));
  }
  t.equal(JSON.parse((await home.cli("show", `${sequence}`, "--json")).stdout).details.input.command, hostile);
});

t.test("list --follow prints what comes", async (t) => {
  const follower = spawn(process.execPath, [CLI, "list", "--follow", "--json", "-n", "1"], { env: home.env });
  t.teardown(() => follower.kill());
  let printed = "";
  follower.stdout.on("data", (text) => (printed += text));
  await until(() => printed.endsWith("\n"));
  await emit(9000);
  await until(() => printed.includes("c9000") && printed.endsWith("\n"));
  t.equal(jsonLines(printed).length, 2);
});

t.test("an empty home is called empty, never valid", async (t) => {
  const empty = new Home(t);
  t.match(await empty.cli("verify"), { code: 1, stdout: /empty/ });
  t.match(await empty.cli("list"), { code: 0, stderr: /Nothing is recorded/ });
});

t.test("times as people type them", async (t) => {
  const now = new Date(2027, 0, 15, 12).getTime();
  for (const typed of ["2027-01-14", "2027/1/14", " Yesterday ", "36h", "1.5 days ago", "2027-01-14 0:00"]) {
    t.equal(parseTime(typed, "start", now), new Date(2027, 0, 14).getTime(), typed);
  }
  t.equal(parseTime("2027-01-14", "end", now), new Date(2027, 0, 15).getTime());
  t.equal(parseTime("2027-01-14T10:00:00.5+02:00"), Date.UTC(2027, 0, 14, 8, 0, 0, 500));
  for (const typed of ["2027-02-30", "3 months", "", "2027-01-14 25:00"])
    t.throws(() => parseTime(typed), /not a time/, typed);
});

t.test("help and completion", async (t) => {
  t.match((await home.cli("--help")).stdout, /receipts demo[\s\S]*receipts verify/);
  t.match((await home.cli("--get-yargs-completions", "receipts", "list", "--")).stdout, /--session/);
});

t.test("the build imports no .ts file, which tsc leaves in an import() that is inside another call", async (t) => {
  const scripts = readdirSync(join(ROOT, "dist"), { recursive: true, encoding: "utf8" }).filter((file) =>
    /\.c?js$/.test(file),
  );
  t.same(
    scripts.filter((file) => /import\("[^"*]+\.ts"\)/.test(readFileSync(join(ROOT, "dist", file), "utf8"))),
    [],
  );
});
