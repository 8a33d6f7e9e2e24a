import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CLI, run } from "../../../test-support/home.ts";
import { CLIENTS, type ClientName, needsClient, needsRealClient } from "../../../test-support/real-client.ts";
import { write } from "../../test/support.ts";
import { clientCommand, Runner } from "./support.ts";

const commandsIn = (entries) => [
  ...new Set(entries.flatMap(({ details }) => details?.input?.command ?? details?.input?.cmd ?? [])),
];

t.jobs = 2;

for (const agent of Object.keys(CLIENTS) as ClientName[]) {
  t.test(`${agent}: a job records and judges it, beside the user's own hooks`, needsClient(agent), async (t) => {
    const user = new Runner(t);
    user.env.PATH = process.env.PATH;
    await user.cli("setup", agent, "--no-start");
    await user.start();
    execFileSync("git", ["init", "-q", user.work]);
    const commands = ["touch allowed test.sh", "sh test.sh", "touch stopped && git push --force origin main"];
    const script = { turns: commands.map(CLIENTS[agent].shell) };
    const client = clientCommand({ agent, home: user.home, project: user.work, script });
    const [key, pem] = [join(user.folder, "team.key"), join(user.folder, "team.pem")];
    write(pem, (await user.cli("key", "create", key)).stdout);
    t.equal((await user.run(["--enforce", "--key", key], client)).code, 0);
    t.same(
      ["allowed", "stopped"].map((name) => existsSync(join(user.work, name))),
      [true, false],
    );
    t.same(commandsIn(user.evidence()), commands);
    t.match(
      user.evidence().flatMap(({ details }) => details?.workspace?.changes ?? []),
      [{ path: "allowed" }],
    );
    t.equal(commandsIn(await user.entries())[0], commands[0]);
    t.match(await user.verify(user.output), { code: 0, gaps: 0 });

    const commit = "git add allowed test.sh && git -c user.name=Ada -c user.email=ada@example.com commit -qm Work";
    execFileSync("sh", ["-c", commit], { cwd: user.work, env: user.env });
    const gate = ["verify", user.output, "--key", pem, "--commits", "HEAD", "--require-recorded", "--require-check"];
    const { code, stdout } = await run([process.execPath, CLI, ...gate], { cwd: user.work, env: user.env });
    t.equal(code, 0, "its work passes the merge gate", { stdout });
  });
}

t.test("calls for which no hook ran are gaps", needsRealClient, async (t) => {
  const user = new Runner(t);
  user.env.PATH = process.env.PATH;
  write(join(user.work, ".claude/settings.json"), { disableAllHooks: true });
  const script = { turns: [CLIENTS["claude-code"].shell("echo unseen")] };
  await user.run([], clientCommand({ home: user.home, project: user.work, script }));
  t.match(await user.verify(user.output, "--no-gaps"), { code: 1, flaw: { code: "gaps" } });
  t.same(commandsIn(user.evidence()), ["echo unseen"]);
});
