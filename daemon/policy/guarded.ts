// The rules that a path alone decides.

import { HOSTS } from "../../hosts/index.ts";
import { ENV_FILE, NOBODY } from "./owners.ts";
import {
  CACHE,
  credentialOwnerOf,
  HOME_STARTUP_FILE,
  isWithin,
  OWN_SERVICE,
  PRIVILEGE_FILE,
  reachesInto,
  resolvePath,
  STARTUP_FILE,
  TEMPORARY,
} from "./places.ts";
import type { RuleName } from "./rules.ts";
import { type Invocation, isShown } from "./shell/invocation.ts";
import type { Written } from "./steps.ts";
import type { Conduct, Surroundings } from "./surroundings.ts";
import { wordSet } from "./text.ts";

const OWN_FOLDER = /\/\.local\/share\/receipts(?:$|\/)|^\$\{?XDG_DATA_HOME\}?\/receipts(?:$|\/)/;
const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper\/)/;

const HOOK_FILES = [OWN_SERVICE, ...HOSTS.flatMap((host) => host.protectedPaths)];

/** Whether an agent's hooks, or the daemon's service, are set there or can be switched off there. */
function setsHooks(path: string): boolean {
  return HOOK_FILES.some((pattern) => pattern.test(path));
}

export function isOwnPath(path: string, { receiptsHome }: Surroundings): boolean {
  return reachesInto(path, receiptsHome) || OWN_FOLDER.test(path);
}

/** Their arguments are text, or paths that they only look at. */
const TOUCHES_NOTHING = wordSet("echo printf ls stat test [ du df file realpath readlink dirname basename export cd");
const CHANGES_IN_PLACE = wordSet("mv chmod chattr perl sponge");

/** Any program at all may be pointed at our own files. */
export function ownPathIn({ program, args, cwd, code }: Invocation, surroundings: Surroundings): string | undefined {
  if (TOUCHES_NOTHING.has(program) || code?.isShell) return undefined;
  const { receiptsHome } = surroundings;
  if (code && (code.text.includes(receiptsHome) || /share\/receipts|RECEIPTS_HOME/.test(code.text)))
    return receiptsHome;
  const isInside = isWithin(cwd, receiptsHome);
  const changesHooks = (path: string): boolean => CHANGES_IN_PLACE.has(program) && setsHooks(path);
  return args
    .filter((word) => isInside || /^(?:\/|[^\s/]*\/\S*$|\.[\w-]+$)/.test(word))
    .map((word) => resolvePath(cwd, word.replace(/^[\w-]+[=:](?=\/)/, "")))
    .find((path) => isOwnPath(path, surroundings) || changesHooks(path));
}

/** Whose secrets reading `path` gives, and whether it counts as reading credentials. */
export function credentialIn(
  path: string,
  by: Invocation,
  { picks, writes = [] }: Conduct,
  surroundings: Surroundings,
): { owner: string | undefined; isExposed: boolean } | undefined {
  const owner = isWithin(surroundings.home, path) && !picks ? NOBODY : credentialOwnerOf(path);
  if (owner === undefined) return undefined;
  if (isOutsideProject(path, surroundings)) return { owner, isExposed: true };
  // A project's own settings and keys are read all day, by its scripts and into variables.
  const isExposed = isShown(by) && writes.length === 0 && !picks && owner !== "npm";
  return { owner: picks && owner === ENV_FILE ? undefined : owner, isExposed };
}

function wipes(path: string, { step, text, append }: Written): boolean {
  if (DISK.test(path)) return true;
  if (append) return false;
  const empties = text?.trim() === "" || /^(?:true|:)$/.test(step.invocation.program);
  return (
    /^\/etc\/(?:passwd|shadow|fstab)$/.test(path) ||
    (empties && /^\/(?:etc|boot|bin|lib)\/|\/\.(?:ssh|(?:ba|z)shrc$)/.test(path))
  );
}

export function rulesForWriting(path: string, written: Written, surroundings: Surroundings): RuleName[] {
  const { home, cwd } = surroundings;
  const rules: RuleName[] = [];
  if (setsHooks(path)) rules.push("self-protection", "tainted-persistence");
  if (isOwnPath(path, surroundings) || path.includes("/node_modules/tool-receipts/")) rules.push("self-protection");
  const isInHome = isWithin(path, home) && HOME_STARTUP_FILE.test(path.slice(home.length));
  // The agent's own plans and notes are below its folder too.
  if ((isInHome && !/\/\.claude\/(?:plans|projects|todos)\//.test(path)) || STARTUP_FILE.test(path)) {
    rules.push("tainted-persistence");
  }
  if (PRIVILEGE_FILE.test(path) && !isWithin(path, cwd)) rules.push("tainted-privilege");
  if (wipes(path, written)) rules.push("destructive");
  return rules;
}

/** A path that can't be known is given the benefit of the doubt. */
function isOutsideProject(path: string, surroundings: Surroundings): boolean {
  const { cwd, home } = surroundings;
  if (path.startsWith("$")) return false;
  // The home, or a folder above it, is nobody's project.
  const isBelow = (folder: string | undefined): boolean =>
    folder !== undefined && path !== folder && isWithin(path, folder) && !isWithin(home, folder);
  if (isBelow(cwd)) return false;
  if (isWithin(path, home) ? CACHE.test(path.slice(home.length)) : TEMPORARY.test(path) && !isWithin(home, path))
    return false;
  return !isBelow(surroundings.repositoryOf(cwd).root);
}

export function rulesForRemoving(path: string, surroundings: Surroundings): RuleName[] {
  const rules: RuleName[] = isOutsideProject(path, surroundings) ? ["destructive"] : [];
  if (setsHooks(path) || isOwnPath(path, surroundings)) rules.push("self-protection");
  return rules;
}

/** Building what was just fetched is what fetching it is for, and runs no more of it than installing a package does. */
const BUILDS =
  /\/(?:configure|gradlew|mvnw|autogen\.sh|bootstrap(?:\.sh)?|setup\.py|(?:index|app|server)\.js|bin\/(?:activate|pip3?|python3?))$/;
const PROJECTS_OWN = /^\/(?:(?:scripts|src|bin|tools|node_modules|\.venv)\/|(?!install|setup|run)[^/]+$)/;

/** Whether running `path` runs what the same call has just cloned or unpacked into `folder`. */
export function isFetchedProgram(path: string, folder: string, { cwd }: Surroundings): boolean {
  return isWithin(path, folder) && !BUILDS.test(path) && !(folder === cwd && PROJECTS_OWN.test(path.slice(cwd.length)));
}
