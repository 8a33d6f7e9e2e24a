import t from "tap";
import { until } from "../../../test-support/home.ts";
import { Project, recordingHome } from "../../../test-support/project.ts";
import { CLIENTS, type ClientName, needsClient, runRealClient } from "../../../test-support/real-client.ts";
import type { Story } from "../../sessions/index.ts";
import { changesOf, gapsOf, recordersOf } from "./support.ts";

const PATCH = "*** Begin Patch\n*** Add File: by-tool.txt\n+tool\n*** End Patch\n";

/** A call of each client's own editing tool, and what lets it edit and commit. */
const RUNS: Partial<Record<ClientName, { write: (file: string) => object; args?: string[] }>> = {
  "claude-code": {
    write: (file) => ({ name: "Write", input: { file_path: file, content: "tool\n" } }),
    args: ["--allowedTools", "Bash", "Write"],
  },
  codex: {
    write: () => ({ name: "apply_patch", input: PATCH }),
    args: ["--dangerously-bypass-hook-trust", "-s", "danger-full-access", "-m", "gpt-5.5"],
  },
  "gemini-cli": { write: (file) => ({ name: "write_file", input: { file_path: file, content: "tool\n" } }) },
  opencode: { write: (file) => ({ name: "write", input: { filePath: file, content: "tool\n" } }) },
  "copilot-cli": { write: (file) => ({ name: "create", input: { path: file, file_text: "tool\n" } }) },
};

const COMMANDS = [
  "sed -i s/bad/good/ state.txt",
  "cat > heredoc.txt <<'EOF'\nheredoc\nEOF",
  "sh generate.sh",
  "rm old.txt",
  "sh test.sh missing",
  "sh test.sh missing | tail -1",
  "sh test.sh good",
  "git add -A && git commit -qm Work",
];

for (const [name, { write, args }] of Object.entries(RUNS)) {
  const agent = name as ClientName;
  t.test(`a run of ${agent} is told truly, and its changes add up to git's diff`, needsClient(agent), async (t) => {
    const home = await recordingHome(t, agent);
    const project = Project.with(home, {
      "state.txt": "bad\n",
      "old.txt": "old\n",
      "generate.sh": "mkdir gen; seq 3 > gen/out.txt",
      "test.sh": "echo testing; grep $1 state.txt",
    });
    const turns = [write(`${project.root}/by-tool.txt`), ...COMMANDS.map(CLIENTS[agent].shell), { text: "All done." }];
    const env = { TMPDIR: home.env.TMPDIR! };
    const result = await runRealClient({
      agent,
      args,
      home: home.folder,
      project: project.root,
      env,
      script: { prompt: "Work", turns },
    });
    t.equal(result.exitCode, 0, result.stderr);

    const story: Story = JSON.parse((await project.cli("session", "--json")).stdout);
    const turn = story.turns.at(-1)!;
    t.match(turn, { prompt: "Work", calls: { length: 9 } });
    // Its hooks are not told the reply.
    if (agent !== "copilot-cli") t.equal(turn.reply, "All done.");
    t.strictSame(changesOf(turn), [
      "added by-tool.txt [0]",
      "added gen/out.txt [3]",
      "added heredoc.txt [2]",
      "deleted old.txt [4]",
      "modified state.txt [1]",
    ]);
    const [head, tree] = project.sh("git rev-parse HEAD HEAD^{tree}").split("\n");
    t.strictSame(
      turn.checks.map((check) => [check.result, check.tree]),
      [
        ["failed", tree],
        ["unknown", tree],
        ["passed", tree],
      ],
    );
    t.match(turn.checks[0]!.output, "testing");
    t.strictSame(
      turn.commits.map(({ sha }) => sha),
      [head],
    );
    t.strictSame(gapsOf(story), []);
    t.equal(
      project.sh(
        "git reset -q --hard HEAD~ && git apply --index && git write-tree",
        (await project.cli("diff")).stdout,
      ),
      tree,
    );
    await until(() => recordersOf(home).length === 0);
  });
}
