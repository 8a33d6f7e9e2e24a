import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { isAlive } from "../../../daemon/lifecycle/process.ts";
import { run, until } from "../../../test-support/home.ts";
import { write } from "../../test/support.ts";
import { FIRE, Runner } from "./support.ts";

const DAEMON = '"$RECEIPTS_HOME/bin/receipts" daemon';
const DAEMON_PID = `$(${DAEMON} status --json | sed 's/.*"pid":\\([0-9]*\\).*/\\1/')`;

t.jobs = 2;

t.test("a signal reaches the command, whose answer is the job's", async (t) => {
  const user = new Runner(t);
  const trapping = await user.begin('trap "fire PreToolUse c1 bye; exit 7" TERM; touch ready; sleep 100 & wait');
  t.match(await user.sh("touch ran"), { code: 1, stderr: /Another `receipts run` is under way/ });
  trapping.child.kill("SIGTERM");
  t.equal(await trapping.code, 7);
  t.match(user.evidence().at(2), { details: { input: { command: "bye" } } });

  rmSync(join(user.work, "ready"));
  const plain = await user.begin("touch ready; sleep 100");
  plain.child.kill("SIGINT");
  t.equal(await plain.code, 130);
  t.match(await user.verify(user.output), { code: 0, job: { signal: "SIGINT", unreconciled: undefined } });
  t.same(user.snapshot(), []);
});

t.test("a second signal ends a command that ignores them, and the evidence says what was left out", async (t) => {
  const user = new Runner(t);
  const { child, code } = await user.begin('trap "" INT TERM; touch ready; sleep 100');
  child.kill("SIGINT");
  child.kill("SIGTERM");
  t.equal(await code, 137);
  t.match(await user.verify(user.output), { code: 0, notChecked: [/Who signed/, /before its transcripts were read/] });
  t.same(user.snapshot(), []);
});

t.test("a daemon that is killed or stopped costs no evidence, and what it missed is a gap", async (t) => {
  const user = new Runner(t);
  const script = `kill -9 ${DAEMON_PID}; fire PreToolUse c1 one; ${DAEMON} stop; fire PreToolUse c2 two; exit 0`;
  t.match(await user.sh(script), { code: 0, stderr: /with 1 gap/ });
  t.match(await user.verify(user.output), { code: 0, gaps: 1, uncleanStops: 1 });
  t.ok(user.evidence().some(({ details }) => details?.input?.command === "one"));
  t.match(await user.sh(`kill -9 ${DAEMON_PID}`), { code: 0 });
  t.match(await user.verify(user.output), { code: 0, uncleanStops: 1 });
});

t.test("hooks that the command takes out are in the evidence", async (t) => {
  const user = new Runner(t);
  await user.sh("rm ~/.claude/settings.json");
  t.match(user.evidence().at(2), { event: "hooks-off", coverage: { agent: "claude-code", lost: true } });
});

t.test("after a kill the hooks block nothing, the daemon ends, and the next run cleans up", async (t) => {
  const user = new Runner(t);
  write(user.settings, '{"model":   "opus"}');
  const before = user.snapshot();
  const script = `${DAEMON} stop; fire PreToolUse c1 ls; echo $? $$ >seen; ${DAEMON} start; echo ${DAEMON_PID} >>seen`;
  const { child, code } = await user.begin(`${script}; touch ready; exec sleep 100`, "--enforce");
  const [blocked, command, daemon] = readFileSync(join(user.work, "seen"), "utf8").split(/\s/).map(Number);
  t.equal(blocked, 2, "while the job runs, a call that can't be judged is blocked");
  child.kill("SIGKILL");
  process.kill(command, "SIGKILL");
  await code;
  const fire = () => run(["sh", "-c", `${FIRE}fire PreToolUse c2 'git push --force'`], { env: user.env });
  t.same(await fire(), { code: 0, stdout: "", stderr: "" });
  await until(() => !isAlive(daemon) || readFileSync(`/proc/${daemon}/stat`, "utf8").includes(") Z"));
  t.notOk(existsSync(user.output));

  const leftOver = readFileSync(user.settings, "utf8");
  t.equal((await user.sh("true")).code, 0);
  t.same(user.snapshot(), before);
  write(user.settings, leftOver);
  t.same(await fire(), { code: 0, stdout: "", stderr: "" }, "nor do they once their home is gone");
  await user.sh("true");
  t.notMatch(readFileSync(user.settings, "utf8"), "receipts-job", "and they go without a journal too");
});
