// Hooks, in no agent's format.
import { homeOfProgram } from "../emitter-sdk/paths.ts";
import type { JsonObject } from "../receipt/json.ts";

export interface Hook {
  event: string;
  /** The program and its arguments. An HTTP hook has none. */
  words: string[];
  http?: { url: string; tokenVariable: string };
}

/** A hook that setup wants. */
export interface NewHook extends Hook {
  timeoutSeconds: number;
  /** What must become of the call if the hook fails in any way, or is missing. Only for a hook before a call. */
  onFailure?: "block" | "run";
}

/** A hook that a file has, whoever wrote it. */
export interface StoredHook extends Hook {
  file: string;
  /** It runs for only some events of its kind, or is not waited for. */
  isPartial: boolean;
}

/** A file in which an agent finds hooks. Nothing is written before `save` or `removeOurs`. */
export interface HookFile {
  readonly path: string;
  hooks(): StoredHook[];
  /** What is there, and holds nothing, before setup. It is the user's, and is to outlast `removeOurs`. */
  emptyParts(): string[];
  /** Makes these our only hooks in the file. A job or an administrator says with `isOwn` which hooks are theirs. */
  putOurs(hooks: NewHook[], isOwn?: (hook: Hook) => boolean): void;
  /** Returns whether there was anything to write. */
  save(): Promise<boolean>;
  /** Takes our hooks out, with what was made only to hold them. */
  removeOurs(keptEmpty: string[], isOwn?: (hook: Hook) => boolean): Promise<void>;
  /** A file that has only these hooks: its JSON, or else its text. */
  contentWith(hooks: NewHook[]): JsonObject | string;
}

/** The home that a command hook records in, if setup wrote it. */
export function homeOf({ words: [program = "", flag, home] }: Hook): string | undefined {
  return flag === "--home" && homeOfProgram(program) === home ? home : undefined;
}

export function isLessonsHook({ words: [program = "", command, action] }: Hook): boolean {
  return homeOfProgram(program) !== "" && command === "lessons" && action === "hook";
}

export function isOurHttpHook({ http }: Hook): boolean {
  return http?.tokenVariable.startsWith("RECEIPTS_HTTP_") ?? false;
}

export function isOurs(hook: Hook): boolean {
  return homeOf(hook) !== undefined || isLessonsHook(hook) || isOurHttpHook(hook);
}
