// Finds transcripts, and says whose they are and which of them belong together.
import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { unreadable } from "../../../common/errors.ts";
import type { History } from "../../../hosts/transcript/history.ts";
import { Database } from "../../../store/database.ts";

export interface Source {
  agent: string;
  history: History;
}

/** A file, or one session in a database. Times are milliseconds since 1970. */
export interface Transcript {
  path: string;
  session?: string;
  size: number;
  changed: number;
  created: number;
}

/** The transcript of a session, followed by those of its subagents. */
export interface SessionFiles extends Source {
  /** The session's id, as far as the name of its file tells. */
  name: string;
  files: Transcript[];
}

const BEGINNING_BYTES = 4096;

function beginningOf(path: string): string {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(BEGINNING_BYTES)];
  try {
    return new TextDecoder().decode(bytes.subarray(0, readSync(file, bytes)));
  } finally {
    closeSync(file);
  }
}

function isInDatabase(path: string, { database }: History): boolean {
  return database !== undefined && beginningOf(path).startsWith("SQLite format");
}

export class Finder {
  readonly #onProblem: (error: Error) => void;
  /** Links are followed, so a file or a folder may be met again. */
  readonly #met = new Set<string>();
  readonly #sessions = new Map<string, SessionFiles>();

  constructor(onProblem: (error: Error) => void) {
    this.#onProblem = onProblem;
  }

  /** Oldest first, so that a call is met before a fork's copy of it. */
  get sessions(): SessionFiles[] {
    const sessions = [...this.#sessions.values()];
    // A session's own file lies nearest to the root.
    const depthOf = ({ path }: Transcript): number => path.split("/").length;
    for (const { files } of sessions)
      files.sort((one, other) => depthOf(one) - depthOf(other) || one.created - other.created);
    const createdOf = ({ files }: SessionFiles): number => files[0]?.created ?? 0;
    return sessions.sort((one, other) => createdOf(one) - createdOf(other));
  }

  /** Looks in one of an agent's own places. */
  async addPlace(place: string, source: Source): Promise<void> {
    for (const file of this.#filesIn(place, source.history.isTranscript)) await this.#add(file, () => source);
  }

  /** Looks at a path that the user named. A file that none of `sources` recognises is the first one's. */
  async addNamed(path: string, sources: [Source, ...Source[]]): Promise<void> {
    const mayBeOne = (file: string): boolean =>
      /\.jsonl$/i.test(file) || sources.some(({ history }) => history.isTranscript(file));
    for (const file of this.#filesIn(resolve(path), mayBeOne)) {
      const source = await this.#add(file, () => {
        const beginning = beginningOf(file.path);
        return sources.find(({ history }) => history.beginning?.test(beginning)) ?? sources[0];
      });
      if (!source || file.path !== resolve(path)) continue;
      for (const relative of source.history.relativesOf?.(file.path) ?? []) await this.addPlace(relative, source);
    }
  }

  async #add(file: Transcript, whose: () => Source): Promise<Source | undefined> {
    try {
      const source = whose();
      if (isInDatabase(file.path, source.history)) await this.#addStored(file.path, source);
      else this.#addTo(source.history.sessionOf?.(file.path) ?? file.path, source, file);
      return source;
    } catch (error) {
      this.#onProblem(unreadable(file.path, error));
      return undefined;
    }
  }

  async #addStored(path: string, source: Source): Promise<void> {
    const database = await Database.open(path, "read");
    try {
      for (const { id, ...state } of (await source.history.database?.sessionsIn(database)) ?? []) {
        this.#addTo(join(path, id), source, { path, session: id, ...state });
      }
    } finally {
      await database.close();
    }
  }

  #addTo(name: string, source: Source, file: Transcript): void {
    const session = this.#sessions.get(name) ?? { ...source, name: basename(name), files: [] };
    this.#sessions.set(name, session);
    session.files.push(file);
  }

  #isNew({ dev, ino }: Stats): boolean {
    return this.#met.size < this.#met.add(`${dev} ${ino}`).size;
  }

  /** `path` itself counts whatever its name. */
  *#filesIn(path: string, isWanted: (path: string) => boolean, isRoot = true): Generator<Transcript> {
    try {
      // The client deletes old transcripts, at any moment.
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile() && (isRoot || isWanted(path)) && this.#isNew(stats)) {
        yield { path, size: stats.size, changed: stats.mtimeMs, created: stats.birthtimeMs };
      }
      if (!stats?.isDirectory() || !this.#isNew(stats)) return;
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        const inner = join(path, entry.name);
        if (!entry.isFile() || isWanted(inner)) yield* this.#filesIn(inner, isWanted, false);
      }
    } catch (error) {
      this.#onProblem(unreadable(path, error));
    }
  }
}
