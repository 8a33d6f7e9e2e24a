import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isOnPath } from "../../common/path-search.ts";
import { jsonBlock, print, printable } from "../../common/terminal.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { installHome } from "../programs/install.ts";
import { say } from "../say.ts";
import { availableService } from "../service/service.ts";
import { ensureDaemon } from "../service/start.ts";
import { filesOf, loadClients, type Place, placesOf } from "./places.ts";
import { type McpPlan, planUnwrapping, planWrapping } from "./plan.ts";
import { noteProxied } from "./proxied.ts";
import { entryOf } from "./server.ts";
import { SHARED_COMMAND } from "./wrap.ts";

export interface McpSetupOptions {
  target?: string;
  project?: string;
  shared?: boolean;
  start: boolean;
  print?: boolean;
  remove?: boolean;
}

const hasProxy = ({ servers }: McpPlan): boolean =>
  servers.some(({ state }) => state === "wrapped" || state === "already wrapped");

function reportOf({ path, servers }: McpPlan): string[] {
  const lines = servers.map(({ name, project, state, obstacle }) => {
    const refusal = `${state === "unwrapped" ? "unwrapped, and " : ""}can't be wrapped: ${obstacle}`;
    return `  ${name}${project === undefined ? "" : ` (in ${project})`}: ${obstacle === undefined ? state : refusal}`;
  });
  return lines.length === 0 ? [`${path} has no MCP servers.`] : [`${path}:`, ...lines];
}

/** Only what would change is printed: the rest of such a file, and each `env`, may hold credentials. */
async function printPlans(plans: McpPlan[]): Promise<void> {
  const changes = plans.map(({ path, servers }) => {
    const changed = servers.filter(({ state }) => state === "wrapped" || state === "unwrapped");
    const entries = changed.map((server) => {
      const { command, args } = entryOf(server);
      return { name: server.name, project: server.project, command, args };
    });
    return [path, entries];
  });
  await print(jsonBlock(Object.fromEntries(changes)));
  process.stderr.write(`${plans.flatMap(reportOf).map(printable).join("\n")}\n`);
}

function adviceOnSharing(paths: Paths): string[] {
  const advice =
    "A shared file names `receipts` with no path, so everyone who uses it needs tool-receipts on the client's PATH.";
  if (isOnPath(SHARED_COMMAND) && paths.home === join(homedir(), ".local", "share", "receipts")) return [advice];
  const warning = `Warning: for you, that takes ${paths.bin} at the start of PATH, or \`receipts\` installed and RECEIPTS_HOME set.`;
  return [advice, warning];
}

export async function setUpMcp(paths: Paths, options: McpSetupOptions): Promise<void> {
  const all = await loadClients();
  const places = placesOf(all, options.target, options.project);
  const starts = options.start && !options.remove && !isSystemHome(paths);
  const service = starts ? availableService(paths) : undefined;
  const planOf = (place: Place): McpPlan =>
    options.remove
      ? planUnwrapping(place, all)
      : planWrapping(paths, { ...place, isShared: options.shared ?? place.isShared }, all, starts && !service);
  // Whatever is wrong with any of the files shows before anything is written.
  const drafts = places.map(planOf);
  if (options.print) return printPlans(drafts);

  if (drafts.some(hasProxy)) await installHome(paths);
  if (drafts.some(hasProxy) && starts) await ensureDaemon(paths, service);
  let hasChanged = false;
  // Each is read anew, since a client that is running rewrites its file at any time.
  for (const place of places) {
    const plan = planOf(place);
    hasChanged = (await plan.file.save()) || hasChanged;
    noteProxied(paths, plan.path, hasProxy(plan));
    await say(...reportOf(plan));
  }

  if (drafts.some((plan) => plan.isShared && hasProxy(plan))) await say(...adviceOnSharing(paths));
  const clients = all.filter(({ id }) => options.project === undefined && id === (options.target ?? id));
  const others = filesOf(clients, ".").filter((path) => existsSync(path) && !places.some((one) => one.path === path));
  await say(...others.map((path) => `${path} was left alone. Add \`--project .\` for that.`));
  if (hasChanged) await say("Next: restart the client, so that it starts its servers anew.");
}
