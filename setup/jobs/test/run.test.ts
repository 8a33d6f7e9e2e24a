import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CLI, run } from "../../../test-support/home.ts";
import { readJson, write } from "../../test/support.ts";
import { Runner } from "./support.ts";

const GITHUB = { GITHUB_REPOSITORY: "acme/shop", GITHUB_RUN_ID: "41", GITHUB_RUN_ATTEMPT: "2", GITHUB_SHA: "3f2a9c1" };

async function withTeamKey(user: Runner) {
  writeFileSync(join(user.folder, "team.pem"), (await user.cli("key", "create", "team.key")).stdout);
  const pem = readFileSync(join(user.folder, "team.key"), "utf8");
  return { path: join(user.folder, "team.key"), pem, secret: pem.split("\n")[1] };
}

t.jobs = 2;

t.test("a failing job leaves one file, which verifies under the team's key, and nothing else", async (t) => {
  const user = new Runner(t);
  const { path } = await withTeamKey(user);
  Object.assign(user.env, GITHUB, { CODEX_HOME: join(user.home, "deep/codex") });
  write(join(user.home, "dotfiles/claude.json"), '\ufeff{\r\n\t"model" :  "opus",\r\n\t"hooks": {}}', 0o640);
  mkdirSync(join(user.home, ".claude"));
  symlinkSync("../dotfiles/claude.json", user.settings);
  const before = user.snapshot();
  const script = `fire UserPromptSubmit "" "my prompt"; fire PreToolUse c1 "echo hi"; ls ~/.codex ~/deep/codex; exit 3`;
  const result = await user.sh(script, "--key", path);
  t.match(result, { code: 3, stdout: /^[^\n]*\nhooks.json\n\n[^\n]*\nhooks.json\n$/, stderr: /can read .*team\.key/ });
  t.same(user.snapshot(), before);
  t.ok(lstatSync(user.settings).isSymbolicLink());
  t.notOk(existsSync(user.paths.home));

  const job = { id: "acme/shop/41/2", commit: "3f2a9c1" };
  t.match(user.evidence(), [
    { event: "job-start", job },
    { event: "daemon-start", coverage: { agents: { length: 6 } } },
    { event: "vouch" },
    { event: "UserPromptSubmit" },
    { event: "PreToolUse", details: { input: { command: "echo hi" } } },
  ]);
  t.notMatch(readFileSync(user.output, "utf8"), "my prompt");
  t.match(await user.verify(user.output, "--key", "team.pem"), {
    code: 0,
    job: { ...job, exit_code: 3 },
    signer: { confirmed: true, vouch: { name: job.id, commit: job.commit } },
  });
  writeFileSync(user.output, readFileSync(user.output, "utf8").replace(/[^\n]+\n$/, ""));
  t.match(await user.verify(user.output, "--key", "team.pem"), { code: 1, flaw: { code: "job-end" } });
});

t.test("the command inherits the team's key neither in a variable nor on a descriptor", async (t) => {
  const user = new Runner(t);
  const { path, pem, secret } = await withTeamKey(user);
  const look = "env; cat; cat /dev/fd/63 /proc/$PPID/environ 2>&1; true";
  const receipts = (flags: string) => `exec '${process.execPath}' '${CLI}' run ${flags} -- sh -c '${look}'`;
  for (const [line, env] of [
    [receipts(""), { RECEIPTS_TEAM_KEY: pem.replaceAll("\n", "\\n"), COPY: pem }],
    [receipts('--key <(printf %s "$KEY")'), { KEY: pem }],
    [`${receipts("--key /dev/fd/63")} 63<${path}`, {}],
    [`${receipts("--key /dev/stdin")} <${path}`, {}],
  ] as const) {
    const { code, stdout, stderr } = await run(["bash", "-c", line], { env: { ...user.env, ...env }, cwd: user.work });
    t.same([code, stdout.includes("RECEIPTS_HOME="), (stdout + stderr).includes(secret)], [0, true, false], line);
    t.match(await user.verify(user.output, "--key", "team.pem"), { code: 0 });
  }
});

t.test("the user's own hooks go on recording, and their settings hold for the job", async (t) => {
  const user = new Runner(t);
  await user.setup("--no-start");
  user.configure('[redaction]\npatterns = ["acme-\\\\d+"]\n');
  await user.start();
  const own = readJson(user.settings);
  const edit = `${process.execPath} -e 'f=process.argv[1]; fs.writeFileSync(f, JSON.stringify({...require(f), model: "x"}))'`;
  const script = `fire UserPromptSubmit "" "use acme-1234"; cp ${user.settings} during.json; ${edit} ${user.settings}`;
  t.equal((await user.sh(script, "--content")).code, 0);
  t.match(user.evidence().find(({ role }) => role === "prompt").content.prompt, /^use \[REDACTED/);
  t.same(readJson(join(user.work, "during.json")).hooks.PreToolUse[0], own.hooks.PreToolUse[0]);
  t.same(readJson(user.settings), { ...own, model: "x" }, "a file that was changed loses only the job's hooks");
  await user.cli("daemon", "status");
  t.same(await user.events(), ["daemon-start"]);
});

t.test("nothing is run where the job could not be recorded", async (t) => {
  const user = new Runner(t);
  const refused = (flags: string[], program = "touch") => user.run(flags, [program, "ran"]);
  t.match(await user.cli("run", "true"), { code: 2, stderr: /after --/ });
  t.match(await refused(["--output", user.work]), { code: 2, stderr: /not a regular file/ });
  t.match(await refused(["--output", "/dev/null/job.jsonl"]), { code: 2, stderr: /can't be written/ });
  t.match(await refused(["--key", "absent.key"]), { code: 2, stderr: /does not exist/ });
  write(join(user.work, "bad.toml"), "[polcy]\n");
  t.match(await refused(["--config", "bad.toml"]), { code: 2, stderr: /bad\.toml/ });
  write(join(user.home, ".cursor/hooks.json"), "{");
  const before = user.snapshot();
  t.match(await user.run([], ["touch", "ran", "cursor-agent"]), { code: 2, stderr: /Cursor can't be recorded/ });
  t.same(user.snapshot(), before);
  user.env.RECEIPTS_TEAM_KEY = "";
  t.match(await refused([]), { code: 2, stderr: /RECEIPTS_TEAM_KEY .* is empty/ });
  t.notOk(existsSync(join(user.work, "ran")) || existsSync(user.output));
});

t.test("a command that can't start has its evidence too, whatever TMPDIR is", async (t) => {
  const user = new Runner(t);
  user.env.TMPDIR = join(user.tmp, "long".repeat(30));
  mkdirSync(user.env.TMPDIR);
  t.match(await user.run([], ["no-such-program"]), { code: 127, stderr: /no-such-program was not found/ });
  t.match(await user.verify(user.output), { code: 0, job: { exit_code: 127 } });
  t.match(await user.run(["--output", "new/job.jsonl"], [user.work]), { code: 126 });
  t.match(await user.verify(join(user.work, "new/job.jsonl")), { code: 0 });
});

t.test("a job whose evidence is unsound or can't be written fails, though its command did not", async (t) => {
  const user = new Runner(t);
  t.match(await user.sh("mkdir receipts-job.jsonl"), { code: 1, stderr: /no sound evidence/ });
  t.match(await user.sh('rm -r "$RECEIPTS_HOME"', "--output", "other.jsonl"), { code: 1, stderr: /no sound evidence/ });
  t.notOk(existsSync(user.settings));
});
