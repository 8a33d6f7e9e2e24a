import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Project, recordingHome } from "../../../test-support/project.ts";
import { Transcript } from "../../recovery/test/support.ts";

const home = await recordingHome(t);
const reportOf = async (...words: string[]) => JSON.parse((await home.cli("report", "--json", ...words)).stdout);

t.test("changes and commits whose details are not here are counted, and not called none", async (t) => {
  const project = Project.with(home, { "a.txt": "a\n" });
  const session = await project.session();
  await session.write("b.txt", "b\n");
  await session.bash("git add . && git commit -qm Second");
  await session.end();
  t.match((await home.cli("session", session.id)).stdout, "2 calls, 1 file changed, 1 commit.");

  const file = join(home.folder, "bare.jsonl");
  writeFileSync(file, (await home.cli("export")).stdout);
  await home.cli("forget", "--session", session.id);
  for (const from of [[], ["--from", file]]) {
    t.match((await home.cli("session", session.id, ...from)).stdout, "2 calls, at least 1 file changed, 1 commit.");
    t.match(await reportOf("--session", session.id, ...from), {
      files: { length: 1, 0: { path: null, changes: 1 } },
      commits: { total: 1, hidden: 1, latest: { length: 0 } },
    });
    const { stdout } = await home.cli("report", "--session", session.id, ...from);
    t.match(stdout, /At least 1 file changed[\s\S]*The details of 1 commit are erased/);
    t.notMatch(stdout, "failed check");
  }
});

t.test("an edit outside any repository is still counted once it is forgotten", async (t) => {
  const session = await new Project(home).session();
  await session.write("note.txt", "x\n");
  await session.end();
  await home.cli("forget", "--session", session.id);
  t.match((await home.cli("session", session.id)).stdout, "1 call, at least 1 file changed by editing tools.");
});

t.test("a command that ran while the daemon was down is said to have been unseen", async (t) => {
  const project = Project.with(home, { "a.txt": "a\n" });
  const session = await project.session();
  await session.bash("echo b > a.txt");
  t.match(await reportOf("--session", session.id), { unwatched_commands: false });
  t.match(await session.story(), { turns: [{ unwatched: { length: 0 } }] });

  await home.stop();
  const input = { command: "git commit -qam Unseen" };
  new Transcript(home, session.id, { time: Date.now(), cwd: project.root }).call("missed", input);
  for (const event of ["PreToolUse", "PostToolUse"])
    await t.rejects(session.send(event, { tool_name: "Bash", tool_input: input, tool_use_id: "missed" }));
  project.sh(input.command);
  await home.start();
  await home.cli("reconcile");
  await session.prompt("Go on");

  const [{ sequence }] = await home.list("--channel", "transcript", "--calls");
  const { stdout } = await home.cli("session", session.id);
  t.match(stdout, `The recorder did not see call ${sequence}, so what it changed or committed is not known.`);
  t.match(stdout, "2 calls, 1 file changed, 0 commits, and whatever 1 unseen call did.");
  t.match(await reportOf("--session", session.id), { unwatched_commands: true });
  await session.end();
});
