// Signed notes that are not checkpoints. The same key signs all of them, so each kind must be unmistakable:
// a receipt begins with `{`, a checkpoint's second line is a number, and a statement's first line names its kind.
import type { Json } from "./json.ts";
import type { Signer } from "./public-key.ts";
import { parseNote, type SignedNote, signNote } from "./signed-note.ts";

/** The one line of JSON that each kind of statement has, with an example of each member's type. */
const KINDS = {
  /** How many receipts a session has among those that the checkpoint with this root covers. */
  session: { root: "", session: "", receipts: 0 },
  /** The same for several sessions, each as `{session, receipts}`. */
  sessions: { root: "", sessions: [] as Json[] },
  /** That a chain ended with the receipt of this hash at this time. */
  heartbeat: { last: "", time: "" },
  /** By a team's key: that the chain with this first key is that of its machine or job of this name. */
  vouch: { key: "", name: "", job: false, commit: "", time: "" },
};

type Kind = keyof typeof KINDS;
export type Claims<Of extends Kind> = (typeof KINDS)[Of];

export interface Statement<Of extends Kind> {
  claims: Claims<Of>;
  note: SignedNote;
}

/** Far above any note that is issued, and low enough that parsing one costs nothing. */
export const MAX_NOTE_LENGTH = 16 * 1024;

function headingOf(kind: Kind): string {
  return `tool-receipts ${kind} statement v1\n`;
}

/** `origin` names the key. For a chain's own it is the chain's id, as in a checkpoint. */
export function signStatement<Of extends Kind>(kind: Of, claims: Claims<Of>, origin: string, signer: Signer): string {
  return signNote(`${headingOf(kind)}${JSON.stringify(claims)}\n`, origin, signer);
}

export function parseStatement<Of extends Kind>(kind: Of, text: string): Statement<Of> | undefined {
  const note = text.length <= MAX_NOTE_LENGTH ? parseNote(text) : undefined;
  if (!note?.text.startsWith(headingOf(kind))) return undefined;
  try {
    const line = note.text.slice(headingOf(kind).length);
    const claims = JSON.parse(line);
    // Only the spelling that is issued, so that no member can be repeated.
    if (line !== `${JSON.stringify(claims)}\n`) return undefined;
    const isWhole = Object.entries(KINDS[kind]).every(([name, example]) => typeof claims[name] === typeof example);
    return isWhole ? { claims, note } : undefined;
  } catch {
    return undefined;
  }
}
