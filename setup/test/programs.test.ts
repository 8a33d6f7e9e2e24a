import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { pathsOf } from "../../emitter-sdk/paths.ts";
import { run } from "../../test-support/home.ts";
import { launcherScript } from "../programs/launcher.ts";
import { copyPackage } from "../programs/package-copy.ts";
import { User, write } from "./support.ts";

t.test("once the npx cache is cleared, the hook runs on and can start the daemon, on Node too", async (t) => {
  const user = new User(t);
  const cache = join(user.folder, "_npx");
  const installed = join(cache, "node_modules", "tool-receipts");
  copyPackage(installed);
  rmSync(join(installed, "dist", "native"), { recursive: true, force: true });

  const cli = [process.execPath, join(installed, "dist", "cli", "main.js")];
  t.match(await run([...cli, "setup", "claude-code"], { env: user.env }), { code: 0, stdout: /hook runs on Node/ });
  await user.cli("daemon", "stop");
  rmSync(cache, { recursive: true });
  t.same(await user.fire("SessionStart"), { code: 0, stdout: "", stderr: "" });
  t.equal((await user.events()).at(-1), "SessionStart");
});

t.test("the launcher follows an upgrade of Node, past one that is too old", async (t) => {
  const { folder } = new User(t);
  const nodeOf = (version) => join(folder, "Sam's nodes", version, "node");
  const [launcher, used] = [join(folder, "launcher"), join(folder, "used")];
  write(nodeOf("v18.0.0"), "#!/bin/sh\nexit 1\n", 0o755);
  write(nodeOf("v24.1.0"), `#!/bin/sh\necho upgraded >${used}\nexec '${process.execPath}' "$@"\n`, 0o755);
  write(join(folder, "main.js"), "console.log(process.env.RECEIPTS_HOME, process.argv[2])");
  const runtime = { node: nodeOf("v22.0.0"), anyNode: true, packages: [join(folder, "gone"), folder] };
  write(launcher, launcherScript(runtime, "main.js", pathsOf("/a $home")), 0o755);

  t.has(await run([launcher, "two words"], { env: { PATH: folder } }), { code: 0, stdout: "/a $home two words\n" });
  t.equal(readFileSync(used, "utf8"), "upgraded\n");
  rmSync(join(folder, "main.js"));
  t.match(await run([launcher], { env: {} }), { code: 1, stderr: /is gone.*receipts setup/ });
});

t.test("after the package is uninstalled, a blocked call names the settings to edit", async (t) => {
  const user = new User(t);
  await user.setup("--enforce");
  await user.crash();
  const gone = { node: process.execPath, anyNode: false, packages: [join(user.folder, "gone")] };
  write(user.paths.launcher, launcherScript(gone, "main.js", user.paths));
  const isNamedOnce = ({ code, stderr }) => code === 2 && stderr.split(`hooks out of ${user.settings}.`).length === 2;

  t.ok(isNamedOnce(await user.fire("PreToolUse")), "by a hook that tries to start the daemon");
  await user.cli("daemon", "stop");
  t.ok(isNamedOnce(await user.fire("PreToolUse")), "by one that does not");
  write(user.paths.hook, launcherScript(gone, "main.js", user.paths));
  t.ok(isNamedOnce(await user.fire("PreToolUse")), "by one that runs on Node");
});
