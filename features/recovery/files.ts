// Where Claude Code keeps its transcripts: `projects/PROJECT/SESSION.jsonl`, and `SESSION/subagents/` beside it.
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { unreadable } from "../../common/errors.ts";
import { claudeFolder } from "../../hosts/claude-code/folder.ts";
import type { Setup } from "../coverage/index.ts";

export interface TranscriptFile {
  path: string;
  size: number;
  /** Milliseconds since 1970. */
  changed: number;
  created: number;
}

/** The transcript of a session, followed by those of its subagents. */
export interface SessionFiles {
  /** The session's id, as far as the name of its file tells. */
  name: string;
  files: TranscriptFile[];
}

const SUFFIX = ".jsonl";

/** The client's own folders: the one in force here, and those whose settings `setup` wrote for all projects. */
export function clientFolders(setups: Setup[]): string[] {
  const setUp = setups.filter(({ project }) => project === null).map(({ settings }) => dirname(settings));
  return [...new Set([claudeFolder(), ...setUp])];
}

function sessionOf(path: string): string {
  return /^(.*)\/subagents\/(?:.*\/)?agent-[^/]*$/.exec(path)?.[1] ?? path.replace(/\.jsonl$/i, "");
}

function* filesIn(path: string, onProblem: (error: Error) => void): Generator<TranscriptFile> {
  try {
    // The client deletes old transcripts, at any moment.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) yield { path, size: stats.size, changed: stats.mtimeMs, created: stats.birthtimeMs };
    if (!stats?.isDirectory()) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (entry.isDirectory() || entry.name.toLowerCase().endsWith(SUFFIX)) {
        yield* filesIn(join(path, entry.name), onProblem);
      }
    }
  } catch (error) {
    onProblem(unreadable(path, error));
  }
}

/** The sessions at or below these paths, oldest first, so that a call is met before a fork's copy of it. */
export function sessionsIn(paths: string[], onProblem: (error: Error) => void): SessionFiles[] {
  const sessions = new Map<string, Map<string, TranscriptFile>>();
  for (const path of paths.map((one) => resolve(one))) {
    const subagents = join(sessionOf(path), "subagents");
    const roots = path === sessionOf(path) + SUFFIX ? [path, subagents] : [path];
    for (const file of roots.flatMap((root) => [...filesIn(root, onProblem)])) {
      const session = sessionOf(file.path);
      sessions.set(session, (sessions.get(session) ?? new Map<string, TranscriptFile>()).set(file.path, file));
    }
  }
  const createdOf = ({ files }: SessionFiles): number => files[0]?.created ?? 0;
  return [...sessions]
    .map(([session, files]) => ({
      name: basename(session),
      // The session's own file sorts first: a dot comes before a slash.
      files: [...files.values()].sort((one, other) => (one.path < other.path ? -1 : 1)),
    }))
    .sort((one, other) => createdOf(one) - createdOf(other));
}
