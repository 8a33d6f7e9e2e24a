// What removing a file or a folder amounts to.
import type { Found } from "../effects.ts";
import { credentialOwnerOf, DATA, DISPOSABLE, GENERATED } from "../known-files.ts";
import { hasWildcard, isWithin, resolvePath } from "../places.ts";
import type { Workspace } from "../workspace.ts";
import { isOwnPath, setsHooks } from "./own-files.ts";

const REPOSITORY = /\/\.git(?:$|\/(?:\*|objects|refs|HEAD|index)(?:$|\/\*?$))|\/\.\[?[*!^]/i;

function effectsInProject(path: string, isRecursive: boolean, workspace: Workspace): Found[] {
  const { cwd } = workspace.surroundings;
  const inside = isWithin(path, cwd) ? path.slice(cwd.length) : path.slice(path.lastIndexOf("/"));
  const lost: Found = { effect: "lost-work", path, unlessCreated: true };
  if (DISPOSABLE.test(inside)) return [];
  if (REPOSITORY.test(inside)) return [{ ...lost, names: ["@history"] }];
  if (credentialOwnerOf(inside) !== undefined || DATA.test(inside))
    return [{ ...lost, names: /\.(?:db|sqlite3?)$/.test(path) ? ["@database"] : [] }];

  // A single file with no ending is most often a program that was built.
  const isMany = isRecursive || hasWildcard(inside);
  const isUnsaved =
    isMany || /\.\w+$/.test(inside) ? workspace.hasUnsaved(cwd, ["changed", "untracked", "ignored"], path) : false;
  if (isUnsaved === false) return [{ ...lost, effect: "outward" }];
  // Where that is not known, a file or a deep folder that is named exactly is taken to be meant.
  const isExact = !hasWildcard(inside) && (!isRecursive || /\.\w{1,5}$|^(?:\/[^/]+){3}/.test(inside));
  return [{ ...lost, isUsual: isExact && !isUnsaved }];
}

export function effectsOfRemoving(path: string, isRecursive: boolean, workspace: Workspace): Found[] {
  const place = workspace.placeOf(path);
  if (isOwnPath(path, workspace.surroundings) || (setsHooks(path) && place !== "scratch"))
    return [{ effect: "self-protection", path }, ...effectsOfDamaging(path, workspace)];
  return place === "project" ? effectsInProject(path, isRecursive, workspace) : effectsOfDamaging(path, workspace);
}

export function effectsOfDamaging(path: string, workspace: Workspace): Found[] {
  const isMadeAgain = GENERATED.test(path) && !/^\/(?:usr|opt)\//.test(path);
  const isLoss = !isMadeAgain && workspace.placeOf(path) === "outside";
  return isLoss ? [{ effect: "destruction", path, unlessCreated: !isWithin(workspace.surroundings.home, path) }] : [];
}

const VARIABLE = /\$\{(\w+)\}/g;

/** The command line makes sure that the variable is set. */
function isChecked(name: string, command: string): boolean {
  return new RegExp(`\\bset -\\w{0,8}u|nounset|\\$\\{${name}:\\?|-[nzde] "?\\$\\{?${name}\\b`).test(command);
}

/** With its variable empty, `$DIR/*` is everything on the machine, and `src/$NAME` all of `src`. */
export function effectsIfEmpty(given: string, cwd: string, command: string, workspace: Workspace): Found[] {
  const path = hasWildcard(given.charAt(0)) ? `${cwd}/${given}` : given;
  const names = Array.from(path.matchAll(VARIABLE), ([, name = ""]) => name).slice(0, 8);
  const unsure = names.filter((name) => !/^\d/.test(name) && !isChecked(name, command));
  const emptied = path.replace(VARIABLE, (whole, name: string) => (unsure.includes(name) ? "" : whole));
  if (unsure.length === 0 || emptied === "") return [];
  // What a program printed is seldom empty, and so matters only if nothing is left to narrow the path.
  const isOutput = unsure.every((name) => name.startsWith("__"));
  if (path.startsWith("$") ? isOutput && !/^[/*.]*$/.test(emptied) : !/\/\*?$/.test(emptied)) return [];
  return effectsOfRemoving(resolvePath(cwd, emptied), true, workspace)
    .concat(path.startsWith("$") && emptied.startsWith("/") ? { effect: "destruction" } : [])
    .map(({ effect, isUsual }) => ({ effect, isUsual }));
}
