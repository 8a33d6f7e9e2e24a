import type { JsonObject } from "../../receipt/json.ts";
import { LIMITS } from "./limits.ts";

/** A fingerprint has this many characters: 48 bits. */
export const MARK_LENGTH = 8;

/** What is known of a file that the session wrote. Numbers are the sequences of untrusted results. */
export type FileNote = {
  /** Where its content came from. */
  source?: number;
  /** The rules that running it meets, each with its source, or 0. */
  rules?: Record<string, number>;
  holds?: "download" | "secret";
};

/** What one receipt adds to its session's memory. This is the stored form of `details.marks.taint`. */
export type Note = {
  /** The marks of an untrusted result, joined. */
  seen?: string;
  /** That result had more than could be kept. */
  partial?: true;
  /** The marks of what the user typed, joined. */
  typed?: string;
  /** By the mark of a path. An empty one clears what was known. */
  files?: Record<string, FileNote>;
  /** Of a stopped call's exact arguments, which an approval names. */
  call?: string;
};

/** The daemon wrote it, and the chain's digest of the details vouches for it. */
export const noteIn = (taint: JsonObject): Note => taint;

const sizeOf = ({ seen = "", typed = "", files = {} }: Note): number =>
  (seen.length + typed.length) / MARK_LENGTH + Object.keys(files).length;

/** What one session has read, been told and written. It follows from the notes of its receipts alone. */
export class Memory {
  /** The first untrusted result that could not be kept whole. */
  partialSource: number | undefined;
  #notes: [sequence: number, note: Note][] = [];
  #size = 0;
  readonly #seen = new Map<string, number>();
  readonly #typed = new Set<string>();
  readonly #files = new Map<string, FileNote>();

  add(sequence: number, note: Note): void {
    if (sizeOf(note) === 0 && !note.partial) return;
    this.#notes.push([sequence, note]);
    this.#index(sequence, note);
    if (this.#size <= LIMITS.sessionCues && this.#notes.length <= LIMITS.sessionNotes) return;
    // A quarter goes at once, so that the cost of rebuilding is spread.
    let [size, count] = [this.#size, this.#notes.length];
    this.retain((_, old) => {
      if (size <= LIMITS.sessionCues * 0.75 && count <= LIMITS.sessionNotes * 0.75) return true;
      size -= sizeOf(old);
      count -= 1;
      return false;
    });
  }

  /** Asks about each note, oldest first. */
  retain(keep: (sequence: number, note: Note) => boolean): void {
    const kept = this.#notes.filter(([sequence, note]) => keep(sequence, note));
    if (kept.length === this.#notes.length) return;
    [this.#notes, this.#size, this.partialSource] = [kept, 0, undefined];
    for (const index of [this.#seen, this.#typed, this.#files]) index.clear();
    for (const [sequence, note] of kept) this.#index(sequence, note);
  }

  /** The first result that had one of these marks, leaving out those that the user typed. */
  sourceOf(marks: readonly string[]): number | undefined {
    let first: number | undefined;
    for (const mark of marks) {
      const source = this.#typed.has(mark) ? undefined : (this.#seen.get(mark) ?? this.#files.get(mark)?.source);
      if (source !== undefined && (first === undefined || source < first)) first = source;
    }
    return first;
  }

  isTyped(mark: string): boolean {
    return this.#typed.has(mark);
  }

  file(mark: string): FileNote | undefined {
    return this.#files.get(mark);
  }

  #index(sequence: number, note: Note): void {
    const { seen = "", typed = "", files = {}, partial } = note;
    this.#size += sizeOf(note);
    if (partial) this.partialSource ??= sequence;
    for (let at = 0; at < seen.length; at += MARK_LENGTH) {
      const mark = seen.slice(at, at + MARK_LENGTH);
      if (!this.#seen.has(mark)) this.#seen.set(mark, sequence);
    }
    for (let at = 0; at < typed.length; at += MARK_LENGTH) this.#typed.add(typed.slice(at, at + MARK_LENGTH));
    for (const [mark, file] of Object.entries(files)) {
      if (Object.keys(file).length > 0) this.#files.set(mark, file);
      else this.#files.delete(mark);
    }
  }
}
