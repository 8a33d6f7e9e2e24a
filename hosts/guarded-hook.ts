// A hook behind a shell test, for settings that outlast its job or that other users read too. Where the test fails the
// hook does nothing, and so blocks nothing.
import { isSystemHome, pathsOf } from "../emitter-sdk/paths.ts";
import { type Hook, homeOf, type NewHook } from "./hook-file.ts";

/** Whose hook it is: that of `receipts run`, or an administrator's. */
type Kind = "job" | "managed";

const GUARD_WORDS = 4;

/** The event is read even where it is not wanted, since an agent may take a closed pipe for a failure. */
export function guarded(hook: NewHook, kind: Kind, test: string): NewHook {
  const script = `${test} || exec cat >/dev/null; exec "$@"`;
  return { ...hook, words: ["/bin/sh", "-c", script, `receipts-${kind}`, ...hook.words] };
}

/** The home that a guarded hook of this kind records in. */
export function guardedHomeOf(hook: Hook, kind: Kind): string | undefined {
  const { words } = hook;
  return words[GUARD_WORDS - 1] === `receipts-${kind}`
    ? homeOf({ ...hook, words: words.slice(GUARD_WORDS) })
    : undefined;
}

/** Whether an administrator has put it there for this user. Nobody else can look into its home. */
export function isManagedForUs(hook: Hook): boolean {
  const home = guardedHomeOf(hook, "managed");
  return home !== undefined && isSystemHome(pathsOf(home));
}
