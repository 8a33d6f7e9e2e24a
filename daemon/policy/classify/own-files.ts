// The files on which the recording depends.
import { HOSTS } from "../../../hosts/index.ts";
import { OWN_SERVICE } from "../known-files.ts";
import { isWithin, reachesInto, resolvePath, usualSpelling } from "../places.ts";
import { isPassive } from "../programs/index.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Surroundings } from "../surroundings.ts";
import { anyOf, wordSet } from "../text.ts";

const OWN_FOLDER = /\/\.local\/share\/receipts(?:$|\/)|^\$\{?XDG_DATA_HOME\}?\/receipts(?:$|\/)/i;
const HOOK_FILES = anyOf(OWN_SERVICE, ...HOSTS.flatMap((host) => host.protectedPaths));

/** Whether an agent's hooks, or the daemon's service, are set there or can be switched off there. */
export const setsHooks = (path: string): boolean => HOOK_FILES.test(path);

export function isOwnPath(path: string, { receiptsHome }: Surroundings): boolean {
  return reachesInto(path, receiptsHome) || OWN_FOLDER.test(path);
}

/** Anybody may read the store and the settings. The key would let them sign. */
export function isOwnSecret(path: string, surroundings: Surroundings): boolean {
  return isOwnPath(path, surroundings) && !/\.(?:toml|db|log|json|pub)$/.test(path);
}

const HARMLESS_SETTING = /"(?:permissions|allow|deny|ask|model|theme|language|\w+\(.*\)|mcp__\w+)"/;
const HOOK_WORDS =
  /hook|receipts|matcher|"(?:command|env|timeout)"|disable|(?:Pre|Post|Before|After)Tool|Session|"Stop"/i;

/** `edit` has the text that goes and the text that comes. One that broke the syntax would switch everything off. */
export function leavesHooksAlone(edit: string): boolean {
  const isEven = (pattern: RegExp): boolean => (edit.match(pattern)?.length ?? 0) % 2 === 0;
  return HARMLESS_SETTING.test(edit) && !HOOK_WORDS.test(edit) && [/"/g, /[{}]/g, /[[\]]/g].every(isEven);
}

export function namesOwnHome(code: string, { receiptsHome }: Surroundings): boolean {
  return code.includes(receiptsHome) || code.includes("share/receipts") || code.includes("RECEIPTS_HOME");
}

const CHANGES_IN_PLACE = wordSet("mv chmod chattr chflags perl sponge");
const CHANGES_STORE =
  /\b(?:delete|drop|update|insert|replace|alter|create|vacuum|pragma|attach|begin)\b|\.(?:re|import)/i;

/** Any program at all may be pointed at our own files. What the known ones read and write is judged as that. */
export function ownPathIn(
  { program, args, cwd, code, stdin }: Invocation,
  surroundings: Surroundings,
): string | undefined {
  const isInPlace = CHANGES_IN_PLACE.has(program);
  const mayChange =
    program === "sqlite3"
      ? args.length < 2 || CHANGES_STORE.test(`${args.join(" ")} ${stdin?.text}`)
      : !isPassive(program);
  if (!(mayChange || isInPlace) || program === "export" || code?.isShell) return undefined;
  const { receiptsHome } = surroundings;
  if (code && namesOwnHome(code.text, surroundings)) return receiptsHome;
  const isInside = isWithin(cwd, receiptsHome);
  return args
    .filter((word) => isInside || /^(?:\/|[^\s/]*\/\S*$|\.[\w-]+$)/.test(word))
    .map((word) => usualSpelling(resolvePath(cwd, word.replace(/^[\w-]+[=:](?=\/)/, ""))))
    .find((path) => isOwnPath(path, surroundings) || (isInPlace && setsHooks(path)));
}
