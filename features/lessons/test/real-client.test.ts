import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { needsRealClient, runRealClient } from "../../../test-support/real-client.ts";
import { CORRECTED, PROMPT, Project, SIMILAR, TYPO } from "./support.ts";

const REPORT = `if (process.argv[2] !== "--format") { console.error("error: unknown option " + process.argv[2]); process.exit(2); }`;
const bash = (command: string) => ({ name: "Bash", input: { command } });

t.test("under the real client", needsRealClient, async (t) => {
  const project = new Project(await Home.started(t));
  const { home, root } = project;
  rmSync(join(root, ".receipts.toml"));
  project.write("package.json", JSON.stringify({ scripts: { test: "touch verified" } }));
  project.write("scripts/report.js", REPORT);
  t.match(await project.cli("setup", "claude-code", "--lessons", "--no-start"), {
    code: 0,
    stdout: /`npm test` as the verifier/,
  });
  project.configure({ verifier: ["npm", "test"] });

  /** The bodies of what the client sent to the model. */
  async function play(prompt: string, turns: object[] = [], subagents = {}) {
    const requests = join(home.folder, "requests.jsonl");
    const args = ["--allowedTools", "Bash,Agent"];
    t.equal(
      (await runRealClient({ home: home.folder, project: root, script: { prompt, turns, subagents }, args, requests }))
        .exitCode,
      0,
    );
    return readFileSync(requests, "utf8").trim().split("\n");
  }
  const mistake = [bash(TYPO.command), bash(CORRECTED)];

  await play(PROMPT, mistake);
  t.notOk(existsSync(join(root, "verified")), "an untrusted verifier never runs");

  await project.cli("trust", "--yes");
  const teaching = await play(PROMPT, mistake);
  t.ok(existsSync(join(root, "verified")));
  t.equal(teaching.length, 3, "the result forces no further turn");

  t.ok((await play(SIMILAR))[0].includes(`\`${CORRECTED}\` worked`), "a similar prompt brings the correction");
  const unrelated = await play("Write a haiku about autumn", [bash(TYPO.command)]);
  t.notOk(unrelated[0].includes("past-lessons"), "an unrelated one brings nothing");
  t.ok(unrelated[1].includes(`\`${CORRECTED}\` worked`), "the same error brings its fix");

  const before = (await project.receipts("verification")).length;
  const agent = {
    name: "Agent",
    input: { description: "paint", prompt: "paint-the-fence", subagent_type: "general-purpose" },
  };
  await play("Delegate the painting", [agent], {
    "paint-the-fence": [bash("touch first"), bash("sleep 3; touch fence")],
  });
  t.match(
    (await project.receipts("verification")).slice(before).map(({ runtime }) => runtime.lessons),
    { length: 1, 0: { calls: 3 } },
    "a run waits for its subagent",
  );

  project.configure({ verifier: ["npm", "test"], holdout: 1 });
  t.notOk(
    (await play(SIMILAR, [bash(TYPO.command)])).join().includes("past-lessons"),
    "a held-out session gets nothing",
  );
  t.match(await home.verify("--full"), { valid: true, gaps: 0 });
});
