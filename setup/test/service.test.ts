import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "plist";
import t from "tap";
import { pathsOf } from "../../emitter-sdk/paths.ts";
import { run } from "../../test-support/home.ts";
import { extraCertificates, launchdAgent, systemdUnit } from "../service/files.ts";
import { launchd } from "../service/service.ts";
import { User, write } from "./support.ts";

const AWKWARD = `Sam's "<work>" & 5% $HOME`;
const needsSystemd = { skip: spawnSync("systemd-analyze", ["--version"]).status !== 0 && "no systemd-analyze" };

t.test("systemd accepts both units, and reads the path as it is", needsSystemd, async (t) => {
  const { folder, env } = new User(t);
  const paths = pathsOf(join(folder, AWKWARD));
  const unit = join(folder, "receipts.service");
  for (const user of [undefined, "daemon"]) {
    write(unit, systemdUnit(paths, { user, certificates: `/${AWKWARD}.pem` }));
    t.same(await run(["systemd-analyze", "verify", unit], { env }), { code: 0, stdout: "", stderr: "" });
  }
  const dump = await run(["systemd-analyze", "verify", unit], { env: { ...env, SYSTEMD_LOG_LEVEL: "debug" } });
  // `$$` is `$` to systemd when it starts the program.
  const read = dump.stdout.replaceAll("\\", "");
  for (const path of [paths.launcher, paths.log]) t.match(read, `"${path.replace("$", () => "$$")}"`);
  t.match(read, `Environment: NODE_EXTRA_CA_CERTS=/${AWKWARD}.pem\n`);
  t.match(read, /StandardError: inherit/, "systemd opens no file as root");
  t.match(readFileSync(unit, "utf8"), /^StartLimitIntervalSec=0$/m, "it never gives up");
  t.equal((await run(["systemd-analyze", "security", "--offline=true", "--threshold=30", unit], { env })).code, 0);
});

t.test("the property list parses to the launcher's command", async (t) => {
  const paths = pathsOf(`/Users/${AWKWARD}`);
  const expected = { Label: "a", ProgramArguments: [paths.launcher, "daemon", "run"], RunAtLoad: true };
  t.has(parse(launchdAgent(paths, "a")), expected);
  t.same(parse(launchdAgent(paths, "a", AWKWARD)).EnvironmentVariables, { NODE_EXTRA_CA_CERTS: AWKWARD });
});

t.test("a service keeps its certificates where the variable is not set, and launchd reloads it", async (t) => {
  const { folder, paths } = new User(t);
  const [file, calls, loaded] = ["service", "calls", "loaded"].map((name) => join(folder, name));
  const { env } = process;
  t.teardown(() => (process.env = env));
  process.env = { PATH: `${folder}:/usr/bin:/bin` };
  const certificates = `/${AWKWARD}\\.pem`;
  for (const text of [systemdUnit(paths, { certificates }), launchdAgent(paths, "a", certificates)]) {
    write(file, text);
    t.equal(extraCertificates(file), certificates);
  }

  write(loaded, "");
  const launchctl = `#!/bin/sh
case $1 in print) exec test -e ${loaded} ;; bootout) (sleep 0.2; rm ${loaded}) >/dev/null 2>&1 & ;; bootstrap) [ ! -e ${loaded} ] || exit 5 ;; esac
echo $1 >>${calls}`;
  write(join(folder, "launchctl"), launchctl, 0o755);
  await launchd(paths, "a").start();
  t.equal(readFileSync(calls, "utf8"), "bootout\nenable\nbootstrap\n");
});

t.test("under a service manager, the unit runs the daemon", { skip: process.platform !== "linux" }, async (t) => {
  const user = new User(t);
  const [calls, units] = [join(user.folder, "calls"), join(user.folder, ".config", "systemd", "user")];
  const systemctl = `#!/bin/sh
echo "$2" >>${calls}
case $2 in
  show-environment) echo HOME=${user.folder} ;;
  is-active) ${user.paths.launcher} daemon status ;;
  restart) exec >/dev/null 2>&1; eval "$(sed -n 's/[$][$]/$/g; s/^ExecStart=//p' ${units}/$3)" & ;;
  disable) ${user.paths.launcher} daemon stop ;;
esac`;
  write(join(user.folder, "tools", "systemctl"), systemctl, 0o755);
  user.env.PATH = `${join(user.folder, "tools")}:${user.env.PATH}`;
  const count = (verb) => readFileSync(calls, "utf8").split(`\n${verb}\n`).length - 1;

  await user.setup("--no-start");
  t.notOk(existsSync(calls));
  t.match(await user.setup(), { code: 0, stdout: /systemd user unit[^]*test event/ });
  t.notOk(user.entry("SessionStart").args.includes("--start"));
  await user.setup();
  t.same([count("enable"), count("restart")], [1, 1]);
  await user.cli("daemon", "stop");
  t.equal((await user.cli("daemon", "start")).code, 0);
  t.equal(count("restart"), 2);
  await user.setup("--remove");
  t.same([count("disable"), readdirSync(units)], [1, []]);
});
