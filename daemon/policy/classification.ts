import type { Inspection } from "./inspect.ts";
import type { Note } from "./memory.ts";

/** What the gate needs of an event once its session is at hand. It is never stored. */
export interface Classification {
  isEnforced: boolean;
  /** Of a start, unless inspecting it failed, and of an ending that wrote files. */
  inspection?: Inspection;
  /** Of the exact arguments, wherever they might be stopped. */
  call?: string;
  note?: Note;
  /** The result of reading a file, which is untrusted if the session turns out to have downloaded that file. */
  read?: { files: string[]; unredacted: string };
}
