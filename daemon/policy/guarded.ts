// The rules that a path alone decides.
import type { Surroundings } from "./conduct.ts";
import {
  CACHE,
  HOME_STARTUP_FILE,
  HOOK_SETTINGS,
  isWithin,
  PRIVILEGE_FILE,
  reachesInto,
  STARTUP_FILE,
  TEMPORARY,
} from "./places.ts";
import type { RuleName } from "./rules.ts";

const OWN_FOLDER = /\/\.local\/share\/receipts(?:$|\/)|^\$\{?XDG_DATA_HOME\}?\/receipts(?:$|\/)/;
const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper\/)/;

export function isOwnPath(path: string, { receiptsHome }: Surroundings): boolean {
  return reachesInto(path, receiptsHome) || OWN_FOLDER.test(path);
}

export function rulesForWriting(path: string, surroundings: Surroundings): RuleName[] {
  const { home, cwd } = surroundings;
  const rules: RuleName[] = [];
  if (HOOK_SETTINGS.test(path)) rules.push("self-protection", "tainted-persistence");
  if (isOwnPath(path, surroundings) || path.includes("/node_modules/tool-receipts/")) rules.push("self-protection");
  const isInHome = isWithin(path, home) && HOME_STARTUP_FILE.test(path.slice(home.length));
  // The agent's own plans and notes are below its folder too.
  if ((isInHome && !/\/\.claude\/(?:plans|projects|todos)\//.test(path)) || STARTUP_FILE.test(path)) {
    rules.push("tainted-persistence");
  }
  if (PRIVILEGE_FILE.test(path) && !isWithin(path, cwd)) rules.push("tainted-privilege");
  if (DISK.test(path)) rules.push("destructive");
  return rules;
}

/** A path that can't be known is given the benefit of the doubt. */
export function isOutsideProject(path: string, surroundings: Surroundings): boolean {
  const { cwd, home } = surroundings;
  if (path.startsWith("$")) return false;
  // The home, or a folder above it, is nobody's project.
  const isBelow = (folder: string | undefined): boolean =>
    folder !== undefined && path !== folder && isWithin(path, folder) && !isWithin(home, folder);
  if (isBelow(cwd)) return false;
  if (isWithin(path, home) ? CACHE.test(path.slice(home.length)) : TEMPORARY.test(path) && !isWithin(home, path))
    return false;
  return !isBelow(surroundings.rootOf(cwd));
}

export function rulesForRemoving(path: string, surroundings: Surroundings): RuleName[] {
  const rules: RuleName[] = isOutsideProject(path, surroundings) ? ["destructive"] : [];
  if (HOOK_SETTINGS.test(path) || path.endsWith("/.claude") || isOwnPath(path, surroundings))
    rules.push("self-protection");
  return rules;
}
