// What a user is told of an error. SQLite's own text, or that of a fault in this program, says nothing that helps.
import { messageOf } from "../emitter-sdk/errors.ts";

const RUN_VERIFY = "Run `receipts verify --full`";
const DAMAGED = `The store is damaged, or was edited. ${RUN_VERIFY}, and restore a backup if that fails.`;
const OUT_OF_REACH = "The store can't be opened or written. Check its disk and its permissions with `receipts doctor`.";
const IN_USE = "Another program is holding the store. Close any SQLite shell on it, and try again.";

const BY_SQLITE_CODE = new Map(
  Object.entries({
    BUSY: IN_USE,
    LOCKED: IN_USE,
    FULL: "The disk is full. Free some space, and try again.",
    NOMEM: "There is not enough memory for this. Try it on a shorter period.",
    TOOBIG: "This is more than the store can take at once. Try it on a shorter period.",
    CANTOPEN: OUT_OF_REACH,
    IOERR: OUT_OF_REACH,
    PERM: OUT_OF_REACH,
    READONLY: OUT_OF_REACH,
  }),
);

const FAULTS = [TypeError, RangeError, ReferenceError, SyntaxError];
const UNEXPECTED = `This met something that it did not expect. ${RUN_VERIFY} to see whether the store was edited. If that passes, the fault is ours: run this again with RECEIPTS_DEBUG=1, and report what it prints.`;

export function wordsFor(error: unknown): string {
  if (process.env.RECEIPTS_DEBUG && error instanceof Error) return error.stack ?? error.message;
  if (FAULTS.some((fault) => error instanceof fault)) return UNEXPECTED;
  // Another error may quote SQLite's, after saying what it was doing.
  return messageOf(error).replace(/SQLITE_([A-Z]+)\w*: .*/s, (_, code: string) => BY_SQLITE_CODE.get(code) ?? DAMAGED);
}
