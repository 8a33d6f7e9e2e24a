import { execSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CLI } from "../../../test-support/home.ts";
import { User } from "../../test/support.ts";
import { problemsOf, setUp } from "./support.ts";

/** Runs the first command that a fix quotes. */
function follow(user, { fix }) {
  const receipts = `receipts() { '${process.execPath}' '${CLI}' "$@"; }`;
  execSync(`${receipts}; ${/`(.*?)`/.exec(fix)[1]}`, { env: user.env });
}

t.jobs = 2;

t.test("before setup it says what to run, and creates nothing", async (t) => {
  const user = new User(t);
  t.match(await user.cli("doctor"), {
    code: 1,
    stdout: /FAIL +settings[^\n]*\n +Fix: Run `receipts setup claude-code`/,
  });
  t.same(readdirSync(user.folder), []);
});

t.test("a sound set-up passes, by an event through the stored hook", async (t) => {
  const user = await setUp(t);
  t.match(await user.cli("doctor"), { code: 0, stdout: /User mode/ });
  t.equal((await user.events()).filter((event) => event === "ReceiptsCheck").length, 2);
});

t.test("a stopped daemon, its gaps, open modes and a lost hook are mended by their fixes", async (t) => {
  const user = await setUp(t);
  await user.cli("daemon", "stop");
  await user.fire("Stop");
  chmodSync(user.paths.signingKey, 0o644);
  rmSync(user.paths.hook);
  const { code, problems, checks } = await problemsOf(user);
  t.same([code, checks], [1, ["daemon", "hook", "files", "chain"]]);
  for (const problem of problems) follow(user, problem);
  t.match(await problemsOf(user), { code: 0, problems: [{ level: "warning", message: "1 gap not recovered" }] });
});

t.test("a damaged store is set aside whole by its fix", async (t) => {
  const user = await setUp(t);
  user.configure("# mine\n");
  await user.sql("DELETE FROM receipts WHERE sequence = 1");
  const { problems, checks } = await problemsOf(user);
  t.same(checks, ["chain"]);
  follow(user, problems[0]);
  await user.setup();
  t.same((await problemsOf(user)).checks, []);
  t.equal(readFileSync(user.paths.config, "utf8"), "# mine\n");
  const aside = readdirSync(user.folder).find((name) => name.startsWith("home-damaged"));
  t.ok(existsSync(join(user.folder, aside, "receipts.db")));
});
