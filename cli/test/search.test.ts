import { writeFileSync } from "node:fs";
import t from "tap";
import { HOOK, Home, jsonLines, run } from "../../test-support/home.ts";
import { call, TOKEN, workANight } from "../../test-support/night.ts";

const home = new Home(t);
await workANight(home);
await call(home, "Bash", { command: "cd src && cat tax.js" });
const codex = { session_id: "s3", cwd: "/home/dev/other", hook_event_name: "PreToolUse", tool_use_id: "c1" };
await run([...HOOK, "--host", "codex"], {
  env: home.env,
  input: JSON.stringify({ ...codex, tool_name: "Bash", tool_input: { command: `API_KEY=${TOKEN} make` } }),
});

const commands = async (...words: string[]) =>
  (await home.list(...words)).map((it) => it.input?.command ?? it.tool_name);

t.test("list searches by words, host, path, project and agent", async (t) => {
  t.match(await commands("--grep", "GIT --force"), { length: 1, 0: /^git push/ });
  t.match(await commands("--grep", "--force"), { length: 1, 0: /^git push/ });
  t.match(await commands("--grep", "git", "--grep", "topic"), { length: 1, 0: /^git push/ });
  t.strictSame(await commands("--secret", "-abc"), []);
  t.strictSame(await commands("--host", "https://Forum.example/any"), ["WebFetch"]);
  t.strictSame(await commands("--path", "src/tax.js"), ["cd src && cat tax.js"]);
  t.strictSame(await commands("--path", "cart.ts"), ["Edit", "Write"]);
  t.match(await commands("--project", "/home/dev/other/"), { length: 2, 0: "ls" });
  t.match(
    (await home.cli("list", "--agent", "codex")).stdout,
    /WHAT\n.* s3 +codex +pending +Bash +API_KEY=\[REDACTED.*\n$/,
  );
  for (const wrong of [
    ["--agent", "nobody"],
    ["--grep", " "],
    ["--path", ""],
    ["--since", "1h", "--until", "2h"],
  ])
    t.match(await home.cli("list", ...wrong), { code: 2, stdout: /^$/ }, wrong.join(" "));
});

t.test("the report's figures are the lengths of lists", async (t) => {
  const report = JSON.parse((await home.cli("report", "--json")).stdout);
  const lengths = [["--calls"], ["--status", "failure"], ["--egress", "any"], ["--calls", "--agent", "codex"]];
  t.strictSame(await Promise.all(lengths.map(async (words) => (await home.list(...words)).length)), [
    report.calls,
    report.failures,
    report.egress.calls,
    report.agents.find(({ agent }: any) => agent === "codex").calls,
  ]);
});

t.test("secrets names the variable and the command, and says when it no longer can", async (t) => {
  const [secret] = jsonLines((await home.cli("secrets", "--json")).stdout);
  t.has(secret, { calls: 2, variables: ["TOKEN", "API_KEY"], commands: ["cat .env.example"] });
  t.match((await home.cli("secrets")).stdout, /github-token .* TOKEN, API_KEY in cat \.env\.example; API_KEY=/);
  t.equal((await home.list("--secret", secret.fingerprint.slice(0, 11))).length, 2);
  for (const session of ["s1", "s3"]) await home.cli("forget", "--session", session);
  for (const command of ["secrets", "report"])
    t.match((await home.cli(command)).stdout, "Secrets were seen in 2 calls whose details are erased");
});

t.test("every command that shows an edited receipt names it, and fails", async (t) => {
  await call(home, "Bash", { command: "echo earlier" });
  await call(home, "Bash", { command: `OTHER_KEY=${TOKEN} make` });
  await home.stop();
  const [{ sequences, session_id: session }] = await home.list("--grep", "OTHER_KEY");
  const [{ sequence: start, sequences: all }] = await home.list("--grep", "echo earlier");
  const views = [["list"], ["list", "--json"], ["session", session], ["diff", "--session", session], ["secrets"]];
  for (const words of views) t.match(await home.cli(...words), { code: 0 }, words.join(" "));

  const edit = "UPDATE receipts SET body = replace(body, ?, ?) WHERE sequence = ?";
  await home.sql(edit, ['"Bash"', '"Read"', sequences.at(-1)]);
  const stderr = new RegExp(`The chain does not hold. Receipt ${sequences.at(-1)}\\b`);
  for (const words of views) t.match(await home.cli(...words), { code: 1, stderr }, words.join(" "));

  await home.sql(edit, ['"success"', '"failure"', all.at(-1)]);
  t.match(await home.cli("show", `${start}`), { code: 1, stderr: new RegExp(`Receipt ${all.at(-1)}\\b`) });
});

t.test("a damaged store is told of in words, by every command", async (t) => {
  await home.stop();
  const expectWords = async (advice: RegExp, ...commandLines: string[][]) => {
    for (const words of commandLines) {
      const { code, stdout, stderr } = await home.cli(...words);
      t.notMatch(
        stdout + stderr,
        /SQLITE|TypeError|Cannot read|is not a function|no such table|\n +at /,
        words.join(" "),
      );
      t.match({ failed: code > 0, said: stdout + stderr }, { failed: true, said: advice }, words.join(" "));
    }
  };
  await home.sql(`UPDATE receipts SET body = replace(body, '"egress":["network"]', '"egress":7')`);
  await expectWords(/receipts verify/, ["list"]);
  await home.sql("DROP TABLE facts");
  await expectWords(/receipts verify/, ["list"], ["secrets"], ["report"], ["show", "3"]);
  writeFileSync(home.paths.store, "This is no database. ".repeat(500));
  await expectWords(/damaged/, ["list"], ["export"], ["verify"], ["checkpoint"]);
});
