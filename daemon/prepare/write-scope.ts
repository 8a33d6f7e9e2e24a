// Where a call can write, as far as its arguments tell. It sees the event before redaction, and none of it is stored.

import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Event } from "../../hosts/model.ts";
import { kindOfCheck } from "../checks/kinds.ts";
import { absolutePath, isWithin, resolvePath } from "../policy/places.ts";
import type { ShellActions } from "../policy/shell/actions.ts";
import type { Invocation } from "../policy/shell/invocation.ts";
import type { Surroundings } from "../policy/surroundings.ts";
import { gitCallOf, onlyReads, restoresFiles } from "./writing-programs.ts";

/** A path is absolute, or starts with `~/`, since only the user's own process knows where that is. */
export interface WriteScope {
  /** Where it runs programs, which may write anything. With none, it writes only `paths`. */
  folders: string[];
  /** What it edits or redirects to, and those arguments of its programs that may be files. */
  paths: string[];
  /** It has git put stored versions of files in place. */
  restores?: true;
  /** `position` says whether the line does its other writing only after its checks, or only before them. */
  check?: { folder?: string; position?: "first" | "last" };
}

const LONGEST_PATH = 1024;

/** The home is only a guess unless the call is made in it. */
function usable(paths: string[], { cwd, home }: Surroundings): string[] {
  const known = paths.filter((path) => path.length <= LONGEST_PATH && /^\/[^\0]*$/.test(path));
  const inHome = (path: string): string =>
    isWithin(path, home) && !isWithin(cwd, home) ? `~${path.slice(home.length)}` : path;
  return [...new Set(known)].slice(0, LIMITS.namedPaths).map(inHome);
}

function folderOf(invocation: Invocation): string {
  return (gitCallOf(invocation)?.folders ?? []).reduce(resolvePath, invocation.cwd);
}

function pathsOf(invocation: Invocation): string[] {
  const { args, cwd, writes } = invocation;
  // The files that git is given are not ones that the call itself writes.
  const words = gitCallOf(invocation) || onlyReads(invocation) ? [] : args.slice(0, LIMITS.namedPaths);
  const operands = words.map((word) => word.replace(/^-[^=]*=?/, "")).filter((word) => /^.+$/.test(word));
  return [...writes.map(({ path }) => path), ...operands.map((word) => resolvePath(cwd, word))];
}

function checkAmong(writers: Invocation[], surroundings: Surroundings): WriteScope["check"] {
  const isCheck = writers.map(({ program, args }) => kindOfCheck(program, args) !== undefined);
  const [first, last] = [isCheck.indexOf(true), isCheck.lastIndexOf(true)];
  const check = writers[last];
  if (!check) return undefined;
  const position = last === 0 ? "first" : isCheck.slice(first).every(Boolean) ? "last" : undefined;
  return { folder: check.cwd.includes("$") ? undefined : usable([check.cwd], surroundings)[0], position };
}

/** `undefined` for a call that can't write, and for an event that is no call. */
export function writeScopeOf({ actions, onlyIf }: Event, commands: ShellActions): WriteScope | undefined {
  // An ending at second hand mostly repeats one that has come, and says nothing of when its call ran.
  if (!actions || onlyIf) return undefined;
  const [folders, edited]: [string[], string[]] = [[], []];
  let writers: Invocation[] = [];
  const { surroundings } = commands;
  const { cwd, home } = surroundings;
  for (const action of actions) {
    if (action.kind === "write") edited.push(absolutePath(cwd, action.path.replace(/^\$/, "./$"), home));
    if (action.kind === "mcp") folders.push(cwd);
    if (action.kind !== "shell") continue;
    const { invocations, problem } = commands.read(action);
    const found = invocations.filter((one) => one.writes.length > 0 || !onlyReads(one));
    if (problem || found.length > 0) folders.push(commands.folderOf(action), ...found.map(folderOf));
    writers = writers.concat(found);
  }
  if (folders.length + edited.length === 0) return undefined;
  return {
    folders: usable(edited.length > LIMITS.namedPaths ? [cwd, ...folders] : folders, surroundings),
    paths: usable([...edited, ...writers.flatMap(pathsOf)], surroundings),
    restores: writers.some(restoresFiles) || undefined,
    check: checkAmong(writers, surroundings),
  };
}
