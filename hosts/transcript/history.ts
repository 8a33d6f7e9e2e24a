// An agent's own record of past sessions, in no agent's words. Each agent's is hosts/ID/transcript/history.ts.
import type { JsonObject } from "../../receipt/json.ts";
import type { Step } from "./steps.ts";

/** The steps that a row stands for, which for most are none. Throws if it should stand for one and can't. */
export type Reader = (row: JsonObject) => Step[];

export interface ClientProcess {
  pid: number;
  sessionId: string;
  startedAt: number;
}

/** A SQLite database that is open for reading. */
export interface Tables {
  all<Row>(sql: string, parameters?: (string | number)[]): Promise<Row[]>;
}

/** Times are milliseconds since 1970. `changed` or `size` differs whenever the session does. */
export interface StoredSession {
  id: string;
  size: number;
  created: number;
  changed: number;
}

export interface History {
  /** The files and folders to look in. `hookFiles` are those that setup wrote for all of the user's projects. */
  places: (hookFiles: string[]) => string[];
  /** Which of the files there are transcripts. */
  isTranscript: (path: string) => boolean;
  /** How its files begin. A file that no agent recognises is taken for the default agent's. */
  beginning?: RegExp;
  /** What the files of one session have in common, ending in the session's id if the path has that. Default: the path. */
  sessionOf?: (path: string) => string;
  /** Where the rest of a file's session lies. */
  relativesOf?: (path: string) => string[];
  /** The clients that say that they are running. Some may have died since. */
  processes?: (place: string) => ClientProcess[];
  /** For one file. A session's own file is read before those of its subagents. */
  reader: (path: string) => Reader;
  /** For a `.json` file, which is one value. Any other is JSON Lines, or a database. */
  rowsOfDocument?: (document: JsonObject) => JsonObject[];
  /** For a `.db` file. */
  database?: {
    sessionsIn: (tables: Tables) => Promise<StoredSession[]>;
    /** In pages. A row is JSON text. */
    rowsOf: (tables: Tables, session: string) => AsyncIterable<string[]>;
  };
}
