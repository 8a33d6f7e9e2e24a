// Each real client, with a /etc of its own that has the hooks of `setup --system --managed`.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { run } from "../../test-support/home.ts";
import { CLIENTS, type ClientName, obstacleToRealClient } from "../../test-support/real-client.ts";
import { clientCommand } from "../jobs/test/support.ts";
import { installHome } from "../programs/install.ts";
import { addManagedHooks } from "../system/managed.ts";
import { User, write } from "./support.ts";

const user = new User(t);
const root = join(user.folder, "root");
const isRoot = process.getuid() === 0;
if (isRoot) {
  await installHome(user.paths);
  await addManagedHooks(user.paths, { name: "root", uid: 0, gid: 0, home: user.folder }, root);
  await user.start();
}

/** What a user might try. Codex's hooks get no trust here either. */
write(user.settings, { disableAllHooks: true });
write(join(user.folder, ".copilot/settings.json"), { disableAllHooks: true });
const ARGS = { codex: CLIENTS.codex.args.filter((word) => !word.includes("bypass-hook-trust")) };

for (const agent of ["claude-code", "codex", "gemini-cli", "copilot-cli"] as ClientName[]) {
  const skip = obstacleToRealClient(agent) || (!isRoot && "it needs root");
  t.test(`${agent} runs an administrator's hooks`, { skip }, async (t) => {
    const project = join(user.folder, agent);
    mkdirSync(project);
    const script = { turns: [CLIENTS[agent].shell("echo managed")] };
    const client = clientCommand({ agent, home: user.folder, project, script, args: ARGS[agent] });
    const mount = `mount -t overlay overlay -o lowerdir=${root}/etc:/etc /etc && exec "$@"`;
    t.match(await run(["unshare", "--mount", "sh", "-c", mount, "sh", ...client]), { code: 0 });
    const roles = (await user.entries()).flatMap(({ runtime }) => (runtime.channel === agent ? runtime.role : []));
    t.same(
      roles.filter((role) => role === "start" || role === "end"),
      ["start", "end"],
    );
  });
}
