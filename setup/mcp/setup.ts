import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { jsonBlock, print, printable } from "../../common/terminal.ts";
import { prepareHome } from "../../daemon/lifecycle/home.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { installPrograms, prepareRuntime } from "../programs.ts";
import { noteProxied } from "../proxied.ts";
import { say } from "../say.ts";
import { serviceOf } from "../service.ts";
import { SettingsFile } from "../settings-file.ts";
import { ensureDaemon } from "../start.ts";
import { type Place, placesOf, projectFilesHere } from "./places.ts";
import { type Outcome, type Server, serversIn, unwrap, wrap } from "./servers.ts";

export interface McpSetupOptions {
  target?: string;
  project?: string;
  shared?: boolean;
  start: boolean;
  print?: boolean;
  remove?: boolean;
}

interface Plan extends Place {
  file: SettingsFile;
  servers: (Server & { outcome: Outcome })[];
}

const SHARED_COMMAND = "receipts";

const hasProxy = ({ servers }: Plan): boolean =>
  servers.some(({ outcome }) => outcome === "wrapped" || outcome === "already wrapped");

/** Edits the file in memory. */
function planFor(place: Place, paths: Paths, remove = false): Plan {
  const file = new SettingsFile(place.path, { comments: true });
  const proxy = place.isShared ? SHARED_COMMAND : paths.launcher;
  const servers = serversIn(file).map((server) => ({
    ...server,
    outcome: remove ? unwrap(file, server) : wrap(file, server, proxy),
  }));
  return { ...place, file, servers };
}

function reportOf({ path, servers }: Plan): string[] {
  const lines = servers.map(({ name, project, outcome }) => {
    const words = typeof outcome === "string" ? outcome : `can't be wrapped: ${outcome.obstacle}`;
    return `  ${name}${project === undefined ? "" : ` (in ${project})`}: ${words}`;
  });
  return lines.length === 0 ? [`${path} has no MCP servers.`] : [`${path}:`, ...lines];
}

/** Only what would change is printed: the rest of such a file, and each `env`, may hold credentials. */
async function printPlans(plans: Plan[]): Promise<void> {
  const changes = plans.map(({ file, path, servers }) => {
    const changed = servers.filter(({ outcome }) => outcome === "wrapped" || outcome === "unwrapped");
    const entries = changed.map(({ name, project, path: at }) => ({
      name,
      project,
      command: file.get([...at, "command"]),
      args: file.get([...at, "args"]),
    }));
    return [path, entries];
  });
  await print(jsonBlock(Object.fromEntries(changes)));
  process.stderr.write(`${plans.flatMap(reportOf).map(printable).join("\n")}\n`);
}

async function prepareRecording(paths: Paths, start: boolean): Promise<string[]> {
  if (isSystemHome(paths)) return [];
  prepareHome(paths);
  await installPrograms(paths, prepareRuntime(paths));
  if (!start) return [];
  const service = [serviceOf(paths)].find(({ isAvailable }) => isAvailable());
  await ensureDaemon(paths, service);
  const lifetime = service
    ? `, as a ${service.kind}.`
    : ". There is no service manager here: after a reboot, run `receipts daemon start`.";
  return [`The daemon is running${lifetime}`];
}

function adviceOnSharing(paths: Paths): string[] {
  const isOnPath = (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, SHARED_COMMAND)));
  const isUsualHome = paths.home === join(homedir(), ".local", "share", "receipts");
  return [
    "A shared file names `receipts` with no path, so everyone who uses it needs tool-receipts on the client's PATH.",
    isOnPath && isUsualHome
      ? ""
      : `Warning: for you, that takes ${paths.bin} at the start of PATH, or \`receipts\` installed and RECEIPTS_HOME set.`,
  ].filter((line) => line !== "");
}

export async function setUpMcp(paths: Paths, options: McpSetupOptions): Promise<void> {
  const places = placesOf(options.target, options.project).map((place) => ({
    ...place,
    isShared: options.shared ?? place.isShared,
  }));
  const planOf = (place: Place): Plan => planFor(place, paths, options.remove);
  // Whatever is wrong with any of the files shows before anything is written.
  const drafts = places.map(planOf);
  if (options.print) return printPlans(drafts);

  const notes = drafts.some(hasProxy) ? await prepareRecording(paths, options.start) : [];
  let hasChanged = false;
  // Each is read anew, since a client that is running rewrites its file at any time.
  for (const place of places) {
    const plan = planOf(place);
    hasChanged = (await plan.file.save()) || hasChanged;
    noteProxied(paths, plan.path, hasProxy(plan));
    await say(...reportOf(plan));
  }
  if (drafts.some((plan) => plan.isShared && hasProxy(plan))) notes.push(...adviceOnSharing(paths));
  const others = options.target === undefined || options.target === "claude-code" ? projectFilesHere(places) : [];
  if (options.project === undefined)
    notes.push(...others.map((path) => `${path} was left alone. Add \`--project .\` for that.`));
  await say(...notes, ...(hasChanged ? ["Next: restart the client, so that it starts its servers anew."] : []));
}
