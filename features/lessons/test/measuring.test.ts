import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Connection } from "../../../emitter-sdk/connection.ts";
import { Home } from "../../../test-support/home.ts";
import { projectIdOf } from "../project/project-id.ts";
import { Project } from "./support.ts";

t.test("a lesson that helps is exported, and one that harms is retired", async (t) => {
  const project = new Project(await Home.started(t));
  const { home, root } = project;
  const connection = await Connection.open(home.paths.emitSocket);
  t.teardown(() => connection.close());
  const common = { project: await projectIdOf(home.paths, root), root, readOnly: { tools: [], commands: [] } };

  /** One session, straight on the socket. `passes` is told whether the session got a lesson. */
  async function play(prompt: string, passes: (isTold: boolean) => boolean, file?: string) {
    const session = randomUUID();
    const send = (event: object) =>
      connection.request("claude-code", JSON.stringify({ session_id: session, cwd: root, ...event }));
    await connection.call("lessons-session", { ...common, session, holdout: 0.5 });
    const isTold = (await send({ hook_event_name: "UserPromptSubmit", prompt })).length > 0;
    const make = { tool_name: "Bash", tool_input: { command: "make" } };
    if (file) {
      await send({
        hook_event_name: "PostToolUseFailure",
        ...make,
        tool_use_id: "1",
        error: `Error: no ${file} is there`,
      });
      await send({
        hook_event_name: "PostToolUse",
        tool_name: "Write",
        tool_use_id: "2",
        tool_input: { file_path: file },
      });
    }
    await send({ hook_event_name: "PostToolUse", ...make, tool_use_id: "3" });
    const { ticket } = await connection.call<any>("lessons-waiting", { ...common, session });
    const result = passes(isTold) ? "passed" : "failed";
    await connection.call("lessons-verification", {
      ...common,
      ticket,
      verifier: ["true"],
      guarded: [],
      result,
      durationMs: 1,
      output: "",
    });
    return isTold;
  }
  const exported = () => project.cli("lessons", "export", "--claude-md", "--agents-md");

  await play("Water the garden", () => true, "garden.txt");
  await play("Paint the fence", () => true, "fence.txt");
  t.match((await exported()).stdout, /No lesson has measured as helpful/);
  t.notOk(existsSync(join(root, "CLAUDE.md")));

  // The arms are drawn by lot, so it goes on until there is a finding.
  for (let batch = 0; batch < 20; batch += 1) {
    const [garden, fence] = await project.lessons();
    if (garden.worth.finding === "helpful" && fence.state === "retired") break;
    await Promise.all(
      Array.from({ length: 10 }, () => [
        play("Water the garden", (isTold) => isTold),
        play("Paint the fence", (isTold) => !isTold),
      ]).flat(),
    );
  }
  t.match(
    (await project.cli("lessons", "stats")).stdout,
    /100% \/ 0% .* helpful\n.*\(retired\) .* 0% \/ 100% .* harmful/,
  );

  project.write("CLAUDE.md", "<!-- receipts:lessons:end -->\n");
  t.match(await exported(), { code: 2, stderr: /broken fences/ });
  t.match(await project.lessons(), [{ state: "active" }, { state: "retired" }]);

  project.write("CLAUDE.md", "");
  t.match((await exported()).stdout, /1 lesson measured as helpful/);
  const text = readFileSync(join(root, "CLAUDE.md"), "utf8");
  t.equal(readFileSync(join(root, "AGENTS.md"), "utf8"), text);
  t.match(text, /garden\.txt/);
  t.notMatch(text, /fence\.txt/);

  const [{ worth }] = await project.lessons();
  for (let count = 0; count < 10; count += 1) {
    t.same([await play("Water the garden", () => false), await play("Paint the fence", () => false)], [false, false]);
  }
  t.match(await project.lessons(), [{ state: "exported", worth }, { state: "retired" }]);
  t.match((await exported()).stdout, /needs no change.*\n.*needs no change/);
});
