import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import t from "tap";
import { isAlive } from "../../../daemon/lifecycle/process.ts";
import { HOOK, until } from "../../../test-support/home.ts";
import { AgentSession, Project, recordingHome } from "../../../test-support/project.ts";
import { changesOf, gapsOf, recordersOf } from "./support.ts";

const home = await recordingHome(t);
const project = Project.with(home, { "a.txt": "a\n" });
let killed: number | undefined;
const recorder = () => recordersOf(home).find((pid) => pid !== killed);
const gone = () => until(() => recorder() === undefined);

t.test("events that no recorder was started for collect no gaps", async (t) => {
  const session = new AgentSession(project);
  await session.write("bare.txt", "x\n");
  await session.end();
  t.strictSame(await home.cli("reconcile", "--quiet"), { code: 0, stdout: "", stderr: "" });
  t.equal(recorder(), undefined);
  t.match(await session.story(), { changes: [{ path: "bare.txt", reported: true }], turns: [{ gaps: { length: 0 } }] });
});

t.test("it starts with a session, holds none of the agent's keys, and goes with the last session", async (t) => {
  home.env.ANTHROPIC_API_KEY = "key";
  const [one, other] = await Promise.all([project.session(), project.session()]);
  await one.end();
  await other.bash("echo b > a.txt");
  await until(() => readdirSync(home.env.TMPDIR!).length === 1);
  if (process.platform === "linux") t.notMatch(readFileSync(`/proc/${recorder()}/environ`, "utf8"), "API_KEY");
  await other.end();
  await gone();
  t.strictSame(changesOf((await other.story()).turns[0]!), ["modified a.txt [0]"]);
});

t.test("an earlier release's hook only runs reconcile, and its first prompt waits for the first look", async (t) => {
  const session = new AgentSession(project);
  await session.send("SessionStart");
  const reconciling = home.cli("reconcile", "--quiet");
  await session.prompt("Quick");
  await session.bash("echo c > a.txt");
  await reconciling;
  t.strictSame(changesOf((await session.story()).turns[0]!), ["modified a.txt [0]"]);
  await session.end();
  await gone();
});

t.test("a session whose agent is killed is closed, with what its last call had done", async (t) => {
  const session = new AgentSession(project);
  const input = JSON.stringify({ session_id: session.id, cwd: project.root, hook_event_name: "SessionStart" });
  const script = `child_process.execSync(${JSON.stringify(`${HOOK.join(" ")} --reconcile; true`)}, { input: process.argv[1] }); console.log(); setInterval(() => {}, 1000)`;
  const client = spawn(process.execPath, ["-e", script, input], { env: home.env });
  await once(client.stdout, "data");
  await session.begin("Bash", { command: "./work" });
  await session.story();
  project.write({ "half.txt": "done\n" });
  client.kill("SIGKILL");
  await gone();
  t.strictSame(changesOf((await session.story()).turns[0]!), ["added half.txt [0]"]);
});

t.test("it outlasts a daemon's crash, is started again after its own, and what it missed is a gap", async (t) => {
  const session = await project.session();
  const end = await session.begin("Bash", { command: "./work" });
  await home.stop("SIGKILL");
  project.write({ "during.txt": "x\n" });
  await home.start();
  await end();
  await until(async () => (await session.story()).changes.length > 0);

  const endMissed = await session.begin("Bash", { command: "./work" });
  killed = recorder()!;
  process.kill(killed, "SIGKILL");
  project.write({ "missed.txt": "x\n" });
  await home.stop();
  await home.start();
  await endMissed();
  await until(recorder);
  await session.prompt("Again");
  await session.bash("touch seen.txt");
  const story = await session.story();
  t.strictSame(
    story.changes.map(({ path }) => path),
    ["during.txt", "seen.txt"],
  );
  t.equal(gapsOf(story).length, 1);

  renameSync(home.paths.launcher, `${home.paths.launcher}.away`);
  process.kill(recorder()!);
  await gone();
  await session.write("unseen.txt", "x\n");
  await home.stop();
  renameSync(`${home.paths.launcher}.away`, home.paths.launcher);
  const gaps = await home.list("--event", "gap");
  t.strictSame(
    gaps.map(({ missed }) => missed.cause),
    ["recorder-late", "recorder-down"],
  );
  t.match((await session.story()).changes.at(-1), { path: "unseen.txt", reported: true });
});

t.test("one that hangs holds no call up, is told of, and leaves a gap when the daemon stops", async (t) => {
  await home.start();
  const session = await project.session();
  await until(async () => (await session.story()).repositories.length > 0);
  const hanging = recorder()!;
  process.kill(hanging, "SIGSTOP");
  t.teardown(() => process.kill(hanging, "SIGKILL"));
  killed = hanging;
  await session.bash("touch while-it-hangs");
  t.match(await project.cli("session"), { code: 0, stdout: "touch while-it-hangs", stderr: "still at work" });
  await home.stop();
  t.equal(gapsOf(await session.story()).length, 1);
});

t.test("it does not outlive its home", async (t) => {
  await home.start();
  await project.session();
  t.ok(isAlive(await until(recorder)));
  rmSync(home.paths.home, { recursive: true });
  await gone();
});
