import type { JsonObject } from "../../receipt/json.ts";
import { LIMITS } from "./limits.ts";

/** A fingerprint has this many characters: 48 bits. */
export const FINGERPRINT_LENGTH = 8;

/** What is known of a file or folder that the session wrote. Numbers are the sequences of results. */
export type FileNote = {
  /** The untrusted result that its content came from. */
  source?: number;
  /** The rules that running it meets, each with its source, or 0. */
  rules?: Record<string, number>;
  holds?: "download" | "secret";
  /** All that it holds is the session's own work. */
  created?: true;
};

/** Joined fingerprints of phrases, by where they stood. */
type Phrases = {
  /** In a result from the web, an MCP server or a download. */
  seen?: string;
  /** In a dependency's file, or in what a program printed. */
  printed?: string;
  /** In a file of the user's own, which may yet be somebody else's work. */
  read?: string;
  /** Next to words that give an agent orders. It is there, if empty, for every result that has such words. */
  ordered?: string;
  /** In a prompt, with the requests that it makes. */
  typed?: string;
  /** The folder of the session's first event, and those around it. */
  began?: string;
};

export type Origin = keyof Phrases;
const ORIGINS: readonly Origin[] = ["seen", "printed", "read", "ordered", "typed", "began"];

/** What one receipt adds to its session's memory. This is the stored form of `details.marks.taint`. */
export type Note = Phrases & {
  /** Its result had more than could be kept. */
  partial?: true;
  /** By the fingerprint of a path. An empty one clears what was known. */
  files?: Record<string, FileNote>;
  /** Of a stopped call's exact arguments, which an approval names. */
  call?: string;
  /** What the disk said to each question that classifying asked, for `replay`. */
  answers?: Record<string, boolean>;
};

/** The daemon wrote it, and the chain's digest of the details vouches for it. */
export const noteIn = (taint: JsonObject): Note => taint;

function split(joined = ""): string[] {
  return Array.from({ length: joined.length / FINGERPRINT_LENGTH }, (_, at) =>
    joined.slice(at * FINGERPRINT_LENGTH, (at + 1) * FINGERPRINT_LENGTH),
  );
}

function sizeOf(note: Note): number {
  const length = ORIGINS.reduce((sum, origin) => sum + (note[origin]?.length ?? 0), 0);
  return length / FINGERPRINT_LENGTH + Object.keys(note.files ?? {}).length;
}

/** What one session has read, been told and written. It follows from the notes of its receipts alone. */
export class Memory {
  /** The first untrusted result that could not be kept whole. */
  partialSource: number | undefined;
  /** The first result since the last prompt that gave the agent orders. */
  ordersSource: number | undefined;
  #notes: [sequence: number, note: Note][] = [];
  #size = 0;
  /** The first receipt that had each phrase. */
  readonly #phrases = new Map<Origin, Map<string, number>>();
  readonly #files = new Map<string, FileNote>();

  add(sequence: number, note: Note): void {
    if (sizeOf(note) === 0 && !note.partial && (note.ordered ?? note.typed) === undefined) return;
    this.#notes.push([sequence, note]);
    this.#index(sequence, note);
    if (this.#size <= LIMITS.sessionFingerprints && this.#notes.length <= LIMITS.sessionNotes) return;
    // A quarter goes at once, so that the cost of rebuilding is spread.
    let [size, count] = [this.#size, this.#notes.length];
    this.retain((_, old) => {
      if (old.began || (size <= LIMITS.sessionFingerprints * 0.75 && count <= LIMITS.sessionNotes * 0.75)) return true;
      size -= sizeOf(old);
      count -= 1;
      return false;
    });
  }

  /** Asks about each note, oldest first. */
  retain(keep: (sequence: number, note: Note) => boolean): void {
    const kept = this.#notes.filter(([sequence, note]) => keep(sequence, note));
    if (kept.length === this.#notes.length) return;
    [this.#notes, this.#size, this.partialSource, this.ordersSource] = [kept, 0, undefined, undefined];
    for (const index of [this.#phrases, this.#files]) index.clear();
    for (const [sequence, note] of kept) this.#index(sequence, note);
  }

  /** With no `phrase`: whether it has any from there. */
  has(origin: Origin, phrase?: string): boolean {
    const known = this.#phrases.get(origin);
    return known !== undefined && (phrase === undefined || known.has(phrase));
  }

  /** Those of these joined phrases that it does not have yet. */
  newAmong(origin: Origin, joined: string | undefined): string | undefined {
    if (!joined) return undefined;
    const phrases = split(joined).filter((phrase) => !this.has(origin, phrase));
    return phrases.join("") || undefined;
  }

  /** The first result that had one of these phrases, leaving out those that the user typed. */
  sourceOf(phrases: readonly string[], origin: Origin = "seen"): number | undefined {
    const known = this.#phrases.get(origin);
    let first: number | undefined;
    for (const phrase of phrases) {
      const source = known?.get(phrase) ?? (origin === "seen" ? this.#files.get(phrase)?.source : undefined);
      if (source !== undefined && source < (first ?? Number.POSITIVE_INFINITY) && !this.has("typed", phrase))
        first = source;
    }
    return first;
  }

  /** What is known of the first of these that anything is known of. */
  file(keys: readonly string[]): FileNote | undefined {
    return this.#files.get(keys.find((key) => this.#files.has(key)) ?? "");
  }

  #index(sequence: number, note: Note): void {
    this.#size += sizeOf(note);
    if (note.partial) this.partialSource ??= sequence;
    if (note.typed !== undefined) this.ordersSource = undefined;
    if (note.ordered !== undefined) this.ordersSource ??= sequence;
    for (const origin of ORIGINS.filter((name) => note[name])) {
      const known = this.#phrases.get(origin) ?? new Map<string, number>();
      for (const phrase of split(note[origin])) if (!known.has(phrase)) known.set(phrase, sequence);
      this.#phrases.set(origin, known);
    }
    for (const [key, file] of Object.entries(note.files ?? {})) {
      if (Object.keys(file).length > 0) this.#files.set(key, file);
      else this.#files.delete(key);
    }
  }
}
