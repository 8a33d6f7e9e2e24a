import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { CLIENTS, needsClient, runRealClient } from "../../../test-support/real-client.ts";
import { PROMPT, Project, Session, SIMILAR } from "./support.ts";

for (const agent of ["codex", "gemini-cli", "opencode", "copilot-cli"] as const) {
  t.test(`a lesson is learned and recalled under ${agent}`, needsClient(agent), async (t) => {
    const project = new Project(await Home.started(t));
    const { home, root } = project;
    project.write("Makefile", "report:\n\ttouch report\n");
    await project.trust();
    t.equal((await project.cli("setup", agent, "--lessons", "--no-start")).code, 0);
    const requests = join(home.folder, "requests.jsonl");
    const play = (prompt: string, commands: string[]) => {
      const script = { prompt, turns: commands.map(CLIENTS[agent].shell) };
      return runRealClient({ agent, home: home.folder, project: root, script, requests });
    };

    await play(PROMPT, ["make reprot", "make report"]);
    t.match(await project.lessons(), [{ text: "`make reprot` failed. `make report` worked." }]);
    await play(SIMILAR, []);
    t.ok(readFileSync(requests, "utf8").includes("`make report` worked"));
  });
}

t.test("another agent that runs Claude Code's hooks gets nothing from them", async (t) => {
  const project = await Project.trusted(t);
  const session = new Session(project);
  t.equal(await session.ownProcess("SessionStart", { cursor_version: "2.0.0", conversation_id: "one" }), undefined);
  t.same(await project.receipts("lessons-session"), []);
  await session.ownProcess("SessionStart");
  t.match(await project.receipts("lessons-session"), { length: 1 });
});
