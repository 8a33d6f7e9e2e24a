import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../common/errors.ts";
import { updateFile } from "../../common/replace-file.ts";
import { shellWord } from "../../common/shell-words.ts";
import { checkSocketPath } from "../../daemon/lifecycle/home.ts";
import { stopDaemon } from "../../daemon/lifecycle/process.ts";
import { type Paths, pathsOf, SYSTEM_HOMES } from "../../emitter-sdk/paths.ts";
import { signCoverage } from "../agents/sign-coverage.ts";
import { installPrograms } from "../programs/install.ts";
import { copyPackage } from "../programs/package-copy.ts";
import { say } from "../say.ts";
import { extraCertificates, systemdUnit } from "../service/files.ts";
import { waitForDaemon } from "../service/start.ts";
import { runOrThrow } from "../system-tools.ts";
import { type Account, auditedAccount, daemonAccountFor, readersGroupFor } from "./accounts.ts";
import { createSystemHome, exposedPartOf, linkPrograms } from "./home.ts";
import { addManagedHooks, managedSetups, removeManagedHooks } from "./managed.ts";

export interface SystemOptions {
  user?: string;
  root?: string;
  /** Absent: as an earlier setup has left it. */
  managed?: boolean;
}

interface Plan {
  user: Account;
  root: string;
  paths: Paths;
  unit: string;
  unitFile: string;
  hasSystemd: boolean;
  /** The first `receipts` on a PATH is the user's to change, so root is told to run this one. */
  rootCommand: string;
}

function planFor(options: SystemOptions): Plan {
  if (process.platform !== "linux") throw new InputError("System mode is for Linux only.");
  if (process.getuid?.() !== 0) throw new InputError("System mode needs root: run `sudo receipts setup --system`.");
  const user = auditedAccount(options.user);
  const root = resolve(options.root ?? "/");
  const paths = pathsOf(join(root, SYSTEM_HOMES, String(user.uid)));
  const unit = `tool-receipts-${user.uid}.service`;
  const unitFile = join(root, "etc", "systemd", "system", unit);
  const hasSystemd = root === "/" && existsSync("/run/systemd/system");
  return { user, root, paths, unit, unitFile, hasSystemd, rootCommand: `sudo ${shellWord(paths.launcher)}` };
}

/** The system's own Node gets its updates. One that a user could replace is copied. */
function nodeOutOfReach(paths: Paths, { uid, gid }: Account): string {
  const runs = (node: string): boolean => spawnSync(node, ["--version"], { uid, gid }).status === 0;
  if (exposedPartOf(process.execPath) === undefined && runs(process.execPath)) return process.execPath;
  const copy = join(paths.bin, "node");
  rmSync(copy, { force: true });
  copyFileSync(process.execPath, copy);
  chmodSync(copy, 0o755);
  if (runs(copy)) return copy;
  throw new Error(`${process.execPath} is not root's alone, and does not run as a copy. Use the system's own Node.`);
}

async function startDaemonAsItsUser({ paths, unit, hasSystemd, rootCommand }: Plan): Promise<void> {
  if (!hasSystemd) {
    runOrThrow(paths.launcher, "daemon", "start");
    return say(`No service was started. After each boot, run \`${rootCommand} daemon start\`.`);
  }
  runOrThrow("systemctl", "daemon-reload");
  runOrThrow("systemctl", "enable", unit);
  runOrThrow("systemctl", "restart", unit);
  await waitForDaemon(paths);
}

export async function setUpSystem(options: SystemOptions): Promise<void> {
  const plan = planFor(options);
  const { user, paths } = plan;
  checkSocketPath(paths);
  const exposed = exposedPartOf(dirname(paths.home));
  if (exposed !== undefined) throw new InputError(`${exposed} must be root's, and writable by nobody else.`);

  process.umask(0o022);
  const daemon = daemonAccountFor(user);
  const readers = readersGroupFor(user);
  createSystemHome(paths, { user: user.uid, daemon: daemon.uid, readers });
  const node = nodeOutOfReach(paths, daemon);
  const copy = join(paths.bin, "package");
  copyPackage(copy);
  await installPrograms(paths, { node, anyNode: false, packages: [copy], insteadOfRoot: daemon }, 0o755);
  const certificates = extraCertificates(plan.unitFile);
  await updateFile(plan.unitFile, systemdUnit(paths, { user: daemon.name, certificates }), 0o644);
  await stopDaemon(paths);
  linkPrograms(paths);
  await startDaemonAsItsUser(plan);
  if (options.managed ?? managedSetups(paths).length > 0) await addManagedHooks(paths, user, plan.root);
  else await removeManagedHooks(paths);
  await signCoverage(paths);

  const command = options.root === undefined ? "receipts" : shellWord(paths.launcher);
  await say(
    `The daemon for ${user.name} runs as ${daemon.name}, in ${paths.home}.`,
    `Its settings are in ${paths.config}, which only root can edit.`,
    `Commands that change it, such as \`forget\`, now go through \`${plan.rootCommand}\`.`,
    ...(readers === user.gid ? [] : [`${user.name} has joined a new group, and must log in again.`]),
    `Next, as ${user.name}: \`${command} setup\`, which points the hooks at this daemon.`,
  );
}

export async function removeSystem(options: SystemOptions): Promise<void> {
  const { user, paths, unit, unitFile, hasSystemd } = planFor(options);
  if (!existsSync(paths.systemMark)) return say(`System mode is not set up for ${user.name}.`);
  await removeManagedHooks(paths);
  if (hasSystemd && existsSync(unitFile)) runOrThrow("systemctl", "disable", "--now", unit);
  await stopDaemon(paths);
  for (const file of [unitFile, paths.systemMark]) rmSync(file, { force: true });
  await say(
    `The daemon for ${user.name} has stopped. Its receipts, key and OS user stay, with ${paths.home}.`,
    `Next, as ${user.name}: \`receipts setup\` to go on recording, or with --remove to stop.`,
  );
}
