// Codex runs a hook only once the user has trusted it, and `codex exec` skips the others in silence. This only reads
// what the user has decided.
import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { failure, type Problem, warning } from "../../common/findings.ts";
import type { SettingsFile } from "../../common/settings/settings-file.ts";
import { canonical } from "../../receipt/canonical.ts";
import { digestOf } from "../../receipt/digest.ts";
import { isObject, type JsonObject } from "../../receipt/json.ts";
import type { JsonHook } from "../json-hook-file.ts";

const REVIEW = "Start `codex`, and trust them when it asks, or under /hooks.";

const snakeCase = (event: string): string => event.replaceAll(/\B[A-Z]/g, "_$&").toLowerCase();

/** Codex knows a hook by its file, its event, and its place among that event's hooks. */
function stateOf(config: SettingsFile | undefined, { file, event, place }: JsonHook): JsonObject {
  const paths = [file, join(realpathSync(dirname(file)), basename(file))];
  const keys = paths.map((path) => [path, snakeCase(event), place[2], place[4]].join(":"));
  return keys.map((key) => config?.get(["hooks", "state", key])).find(isObject) ?? {};
}

/** As Codex 0.177 computes it. The format is not documented. */
function hashOf({ event, entry }: JsonHook): string {
  return digestOf(canonical({ event_name: snakeCase(event), hooks: [{ async: false, ...entry }] }));
}

/** `hooks` are ours, from one file. */
export function untrustedHooks(config: SettingsFile | undefined, hooks: JsonHook[]): Problem[] {
  const where = (test: (state: JsonObject, hook: JsonHook) => boolean): JsonHook[] =>
    hooks.filter((hook) => test(stateOf(config, hook), hook));
  const named = (some: JsonHook[]): string => {
    const events = some.length === hooks.length ? "" : `${[...new Set(some.map(({ event }) => event))].join(", ")} `;
    return `the ${events}hooks in ${some[0]?.file}`;
  };
  const off = where(({ enabled }) => enabled === false);
  const never = where(({ trusted_hash: hash }) => hash === undefined);
  const changed = where(({ trusted_hash: hash }, hook) => hash !== undefined && hash !== hashOf(hook));
  return [
    off.length > 0 && failure(`In Codex, ${named(off)} are switched off.`, "Switch them on under /hooks."),
    never.length > 0 && failure(`Codex does not run ${named(never)} until you trust them.`, REVIEW),
    changed.length > 0 &&
      // Where no hash at all is the expected one, it may be their format that has changed.
      (changed.length < hooks.length
        ? failure(`Codex does not run ${named(changed)}, which have changed since you trusted them.`, REVIEW)
        : warning(`Codex may no longer trust ${named(changed)}: they seem to have changed since.`, REVIEW)),
  ].filter((problem) => problem !== false);
}

/** The nearest folder of which the user has decided counts. */
export function isFolderTrusted(config: SettingsFile | undefined, folder: string): boolean {
  const level = config?.get(["projects", folder, "trust_level"]);
  if (level !== undefined || dirname(folder) === folder) return level === "trusted";
  return isFolderTrusted(config, dirname(folder));
}
