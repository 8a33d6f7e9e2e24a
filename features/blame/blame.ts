import { readFileSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { InputError, unreadable } from "../../common/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { allFileKeys, type FileKeys } from "../../store/file-keys.ts";
import { type CallOrigin, originsOfCalls } from "../../store/queries/workspace.ts";
import { awaitLooks, Fingerprints, isBinary, linesOf, rootOf } from "../changes/index.ts";
import { type GitOrigin, gitBlame } from "./git-blame.ts";
import { editsOfFile, type RecordedEdit } from "./history.ts";
import { RewoundFile } from "./match.ts";

export interface BlamedLine {
  text: string;
  git?: GitOrigin;
  /** The call that wrote it, and all that may have. */
  call?: CallOrigin;
  calls?: number[];
}

export interface Blame {
  root: string;
  path: string;
  isCommitted: boolean;
  lines: BlamedLine[];
}

interface BlamedFile {
  root: string;
  path: string;
  lines: string[];
}

interface Index {
  fingerprints: Fingerprints;
  keys: FileKeys;
}

function readFile(name: string): BlamedFile {
  let [file, bytes] = ["", Buffer.alloc(0)];
  try {
    file = realpathSync.native(name);
    bytes = readFileSync(file);
  } catch (error) {
    throw unreadable(name, error);
  }
  const root = rootOf(file);
  if (root === undefined)
    throw new InputError(`${name} is not in a git repository, and only there are lines recorded.`);
  if (isBinary(bytes)) throw new InputError(`${name} is binary, and has no lines.`);
  return { root, path: relative(root, file), lines: linesOf(bytes) };
}

/** By line, from 1. */
async function writersOf(
  database: Database,
  { root, lines }: BlamedFile,
  names: string[],
  index: Index,
): Promise<Map<number, RecordedEdit>> {
  const { fingerprints, keys } = index;
  const prints = fingerprints.ofLines(lines);
  const paths = names.map((name) => fingerprints.ofPath(name));
  const edits = await editsOfFile(database, keys, {
    root,
    names,
    paths,
    lines: new Set(prints.map(({ print }) => print)),
  });
  const [file, writers] = [new RewoundFile(prints), new Map<number, RecordedEdit>()];
  for (const edit of edits) for (const hunk of edit.hunks) for (const line of file.undo(hunk)) writers.set(line, edit);
  return writers;
}

/** `undefined` where no line has been recorded. */
async function indexOf(database: Database, paths: Paths): Promise<Index | undefined> {
  const keys = await allFileKeys(database);
  if (keys.sequences.length === 0) return undefined;
  const fingerprints = Fingerprints.read(paths);
  if (fingerprints) return { fingerprints, keys };
  throw new Error(
    `${paths.linesKey} is gone, and recorded lines can't be recognised without it. Restore it from a backup.`,
  );
}

/** Git and the daemon are set to work at once, while the store is opened. Call what this returns with the store. */
export function startBlame(paths: Paths, name: string): (database: Database) => Promise<Blame> {
  const file = readFile(name);
  const { root, path } = file;
  const [blaming, looking] = [gitBlame(root, path, file.lines), awaitLooks(paths)];
  blaming.catch(() => {});
  return async (database) => {
    const index = await looking.then(() => indexOf(database, paths));
    // Most files have had one name, so the lines are matched while git is still finding that out.
    let writers = index && (await writersOf(database, file, [path], index));
    const { origins, isCommitted, paths: earlier } = await blaming;
    const names = [...new Set([path, ...earlier])];
    if (index && names.length > 1) writers = await writersOf(database, file, names, index);
    const calls = await originsOfCalls(database, [...new Set([...(writers?.values() ?? [])].map(({ call }) => call))]);
    const lines = file.lines.map((text, at): BlamedLine => {
      const edit = writers?.get(at + 1);
      return { text, git: origins[at], call: calls.get(edit?.call ?? 0), calls: edit?.calls };
    });
    return { root, path, isCommitted, lines };
  };
}
