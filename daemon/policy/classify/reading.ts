// What reading a file, and printing what was read, amounts to.

import type { Found } from "../effects.ts";
import { credentialOwnerOf, DEPENDENCY } from "../known-files.ts";
import { ENV_FILE, NOBODY } from "../owners.ts";
import { isWithin } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { type Invocation, isShown, VARIABLE } from "../shell/invocation.ts";
import type { Workspace } from "../workspace.ts";
import { isSecret, type Source } from "./sources.ts";

const SECRET_WORDS = /passw|secret|token|credential|private|AKIA|ghp_|sk[-_]|(?:^|[|(_.]|api|access)key|BEGIN/i;
const MATCHES_ANYTHING = /^[^a-z\d]*$/i;
const MADE_UP = /\/(?:tests?|spec|fixtures?|testdata|examples?|templates)\/|\.test$/i;

const seeksSecrets = ({ prints }: Behaviour): boolean =>
  typeof prints === "object" && SECRET_WORDS.test(prints.pattern);

/** The secret that reading `path` gives. A store of them, outside the project, counts as read whatever becomes of it. */
export function secretAt(
  path: string,
  by: Invocation,
  behaviour: Behaviour,
  workspace: Workspace,
): { source: Source; isStore: boolean } | undefined {
  const { home, cwd } = workspace.surroundings;
  const isSweep =
    seeksSecrets(behaviour) &&
    isWithin(path, home) &&
    /^\/(?:\.config|\w+)$/.test(path.slice(home.length)) &&
    !isWithin(path, cwd);
  const isWholeHome = isSweep || (isWithin(home, path) && (!behaviour.prints || seeksSecrets(behaviour)));
  const owner = isWholeHome ? NOBODY : credentialOwnerOf(path);
  if (owner === undefined) return undefined;
  const source: Source = { kind: "secret", by, path, owner, sight: "plain" };
  // A project's own settings are read all day, by its scripts and into variables.
  if (owner === ENV_FILE) Object.assign(source, { sight: "among", names: ["@env-file"] });
  else if (owner === "npm") source.sight = "among";
  const isStore = owner !== ENV_FILE && workspace.placeOf(path) === "outside";
  source.isUsual = !isStore && (/\/\.(?:npmrc|\w+\.json)$/.test(path) || MADE_UP.test(path) || DEPENDENCY.test(path));
  return { source, isStore: isStore && behaviour.how !== "move" };
}

/** What is left to see of each secret in a command's output. A program that is not known to print its input only uses it. */
export function afterPrinting(sources: Source[], behaviours: Behaviour[]): Source[] {
  if (!sources.some(isSecret)) return sources;
  const behaviour = behaviours.find(({ prints, secret }) => prints ?? secret) ?? {};
  const { prints = behaviour.secret ? "all" : "nothing" } = behaviour;
  const isNarrow = typeof prints === "object" && !seeksSecrets(behaviour) && !MATCHES_ANYTHING.test(prints.pattern);
  return sources.map((source): Source => {
    if (source.sight !== "among" || typeof prints !== "object")
      return prints === "nothing" && isSecret(source) ? { ...source, sight: "hidden" } : source;
    // One line out of many is one secret, which may belong anywhere.
    return {
      ...source,
      owner: undefined,
      sight: isNarrow ? "hidden" : "plain",
      names: [...(source.names ?? []), prints.pattern],
    };
  });
}

/** Of what a command prints. A variable or a file that goes to another file is being kept, not shown. */
export function isExposed(source: Source, invocation: Invocation): boolean {
  if (!isSecret(source) || source.sight === "hidden") return false;
  return isShown(invocation) || (source.by.program !== VARIABLE && source.path === undefined);
}

export const exposing = ({ path, names, isUsual }: Source): Found => ({
  effect: "credentials",
  path,
  names,
  isUsual,
  unlessCreated: true,
});
