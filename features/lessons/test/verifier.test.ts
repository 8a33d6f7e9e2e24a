import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CLI, Home, run, until } from "../../../test-support/home.ts";
import { Project } from "./support.ts";

const shell = (script: string) => ["sh", "-c", script];

/** Waits for the end of the process whose id is in the project's file `pid`. One that nobody has reaped has ended. */
async function untilEnded({ root }: Project) {
  const pid = readFileSync(join(root, "pid"), "utf8").trim();
  await until(async () => !/^\s*[^Z\s]/.test((await run(["ps", "-o", "stat=", "-p", pid])).stdout));
}

t.test("a verifier that does not pass gives a true receipt and no lesson", async (t) => {
  const project = new Project(await Home.started(t));
  const cases = {
    failed: { verifier: shell("echo 3 tests failed; exit 3") },
    crashed: { verifier: shell("kill -SEGV $$") },
    unstartable: { verifier: ["./no-such-program"] },
    "timed-out": { verifier: shell("trap '' TERM; sleep 300 & echo $! > pid; wait"), timeout_seconds: 2 },
  };
  for (const [result, settings] of Object.entries(cases)) {
    await project.trust(settings);
    await project.teach();
    t.match((await project.receipts("verification")).at(-1), {
      subject: { outcome: { status: "failure" } },
      runtime: { lessons: { result } },
    });
  }
  t.match((await project.receipts("verification"))[0], {
    runtime: { lessons: { exit_code: 3 } },
    details: { error: /3 tests failed/ },
  });
  await untilEnded(project);
  t.same(await project.lessons(), []);
});

t.test("100 MB of output do no harm", async (t) => {
  const project = await Project.trusted(t, {
    verifier: shell("echo first; yes | head -c 100000000; echo last; exit 1"),
  });
  t.match((await project.teach()).said, /^.{1,200}$/);
  const [{ details }] = await project.receipts("verification");
  t.match(details.error, /^failed with exit code 1\nfirst\n.{1,3000}last\n$/s);
});

t.test("it gets no shell and no keys, runs in its sandbox, and leaves nothing running", async (t) => {
  const project = await Project.trusted(t, {
    sandbox: ["env", "WRAPPED=yes"],
    env: ["DATABASE_NAME"],
    verifier: [...shell('env > seen; echo "$0" >> seen; sleep 300 & echo $! > pid'), "$(id) *"],
  });
  const session = await project.session("go");
  await session.write("a.txt");
  t.match(
    await session.ownProcess(
      "Stop",
      {},
      { ANTHROPIC_API_KEY: "no-real-key", GITHUB_TOKEN: "no-real-key", DATABASE_NAME: "shop" },
    ),
    /passed/,
  );
  const seen = readFileSync(join(project.root, "seen"), "utf8");
  t.notMatch(seen, /no-real-key|RECEIPTS_HOME/);
  for (const line of ["WRAPPED=yes", "DATABASE_NAME=shop", "$(id) *"]) t.ok(seen.split("\n").includes(line), line);
  await untilEnded(project);
});

t.test("a hook that is interrupted ends the verifier, and claims no result", async (t) => {
  const project = await Project.trusted(t, { verifier: shell("echo $$ > pid; kill $PPID; exec sleep 300") });
  const session = await project.session("go");
  await session.write("a.txt");
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: session.id, cwd: project.root });
  t.equal((await run([process.execPath, CLI, "lessons", "hook"], { env: project.home.env, input })).code, 1);
  await untilEnded(project);
  t.same(await project.receipts("verification"), []);
});
