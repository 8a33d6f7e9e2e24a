// Hooks in the settings that an agent takes from its administrator, which the audited user can't edit.
import { chmodSync, chownSync, existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellWord } from "../../common/shell-words.ts";
import { readConfig } from "../../daemon/config/parse.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { activeSetups, beginCoverage, endCoverage, type Setup } from "../../features/coverage/index.ts";
import { guarded, guardedHomeOf } from "../../hosts/guarded-hook.ts";
import type { Hook } from "../../hosts/hook-file.ts";
import { loadAgent, loadAgents } from "../../hosts/load-agent.ts";
import { missingFolders, removeIfEmpty } from "../agents/folders.ts";
import { hooksFor, wiringOf } from "../agents/wiring.ts";
import { say } from "../say.ts";
import type { Account } from "./accounts.ts";

export const managedSetups = (paths: Paths): Setup[] => activeSetups(paths, "managed");

const isFor = (paths: Paths) => (hook: Hook) => guardedHomeOf(hook, "managed") === paths.home;

/** Every user of the machine gets these hooks. So they ask who owns a file, which that user can't rename or give away. */
function testFor(paths: Paths, user: Account): string {
  const file = join(paths.bin, "audited-user");
  if (!existsSync(file)) writeFileSync(file, "");
  chownSync(file, user.uid, user.gid);
  return `test -O ${shellWord(file)}`;
}

/** For each agent that has such settings, installed or not, since the user could install it later. */
export async function addManagedHooks(paths: Paths, user: Account, root: string): Promise<void> {
  const [config, test] = [readConfig(paths.config), testFor(paths, user)];
  for (const agent of await loadAgents()) {
    if (!agent.managedHookPath) {
      await say(`${agent.title} takes no hooks from an administrator. ${user.name} has to set it up.`);
      continue;
    }
    const settings = join(root, agent.managedHookPath(user.uid));
    const [file, isNew] = [agent.openHooks(settings), !existsSync(settings)];
    const before = { keptEmpty: file.emptyParts(), madeFolders: missingFolders(dirname(settings)) };
    const hooks = hooksFor(paths, agent, wiringOf(agent, [], config)).map((hook) => guarded(hook, "managed", test));
    file.putOurs(hooks, isFor(paths));
    await file.save();
    if (isNew) chmodSync(settings, 0o644);
    const variables = { HOME: user.home };
    await beginCoverage(paths, { agent: agent.id, settings, project: null, managed: true, variables, ...before });
    await say(`${agent.title}: the hooks are in ${settings}.`, ...(agent.advice.managed ?? []));
  }
}

export async function removeManagedHooks(paths: Paths): Promise<void> {
  for (const { agent, settings, keptEmpty = [], madeFolders = [] } of managedSetups(paths)) {
    await (await loadAgent(agent)).openHooks(settings).removeOurs(keptEmpty, isFor(paths));
    removeIfEmpty(madeFolders);
    await endCoverage(paths, settings, "managed");
    await say(`The hooks are out of ${settings}.`);
  }
}
