import t from "tap";
import { claudeCode } from "../../../hosts/claude-code/adapter.ts";
import { sequenceOf } from "../../../receipt/types.ts";
import { until } from "../../../test-support/home.ts";
import { AgentSession, Project as Repository, recordingHome } from "../../../test-support/project.ts";
import { answer } from "../project/events.ts";
import { Project } from "./support.ts";

t.test("a lesson names the files that really changed, and cites the receipts of those changes", async (t) => {
  const project = new Project(await recordingHome(t));
  const { home, root } = project;
  const repository = new Repository(home, root);
  repository.write({ "check.sh": "test -f gen/prices.js", generate: "mkdir gen; touch gen/prices.js", "a.txt": "a\n" });
  repository.sh("git init -q && git add -A && git commit -qm First");
  await project.trust();
  const session = new AgentSession(repository);
  const lessonsHook = (hook_event_name: string) =>
    answer(home.paths, root, claudeCode.adapt({ hook_event_name, session_id: session.id })[0], false);
  await session.send("SessionStart", {}, "--reconcile");
  await lessonsHook("SessionStart");
  await session.prompt("Add the prices");
  await until(async () => (await project.receipts("workspace")).length > 0);
  for (const command of ["sh check.sh", "sed -i s/absent/x/ a.txt", "sh generate", "sh check.sh"])
    await session.bash(command);
  await lessonsHook("Stop");
  await session.end();

  const [lesson] = await project.receipts("lesson");
  t.strictSame(lesson!.details.context.files, ["gen/prices.js"]);
  const look = (await project.receipts("workspace")).find(({ runtime }) => runtime.workspace.files);
  t.ok(lesson!.runtime.lessons.cites.includes(sequenceOf(look!.receipt)));
});
