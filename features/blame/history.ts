// The recorded changes of one file, under whatever names it has had.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { WrittenLines } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { detailsOfLooks, type FileKeys, type LookDetails } from "../../store/file-keys.ts";
import { FINGERPRINT_LENGTH, printsIn } from "../changes/index.ts";
import { tokensOf } from "./match.ts";
import { inSameProject, knownAmong } from "./same-project.ts";

export type RecordedEdit = WrittenLines & LookDetails;

export interface Search {
  root: string;
  /** The names that the file is known to have had. */
  names: string[];
  /** The fingerprints of those, and of its lines. */
  paths: string[];
  lines: Set<string>;
}

function looksWith(wanted: Set<string>, { sequences, keys }: FileKeys): number[] {
  const hasOne = (text = ""): boolean => {
    for (let at = 0; at < text.length; at += FINGERPRINT_LENGTH)
      if (wanted.has(text.slice(at, at + FINGERPRINT_LENGTH))) return true;
    return false;
  };
  return sequences.filter((_, at) => hasOne(keys[at]));
}

/**
 * Those of `others` that are of this file under a name which neither git nor the recorder saw it lose: their file is
 * gone, had mostly these lines, and was not there at the same time as this one.
 */
async function underLostNames(others: RecordedEdit[], { root, names, lines }: Search): Promise<RecordedEdit[]> {
  const alike = others.filter(({ found, hunks, change }) => {
    const path = found?.changes[change]?.path;
    if (path === undefined || existsSync(join(root, path))) return false;
    const had = hunks.flatMap(tokensOf).filter(({ isTrivial }) => !isTrivial);
    return had.filter(({ print }) => lines.has(print)).length > had.length / 2;
  });
  const besideOf = ({ found }: RecordedEdit): string[] => names.map((name) => `${found?.head}:${name}`);
  const beside = await knownAmong(alike.flatMap(besideOf), root);
  return alike.filter((edit) => !besideOf(edit).some((name) => beside.has(name)));
}

/** Newest first. */
export async function editsOfFile(database: Database, keys: FileKeys, search: Search): Promise<RecordedEdit[]> {
  /** By the fingerprint of each path that the file or lines of it have had, up to which receipt. */
  const until = new Map(search.paths.map((path) => [path, Number.POSITIVE_INFINITY]));
  const isOwn = ({ path, sequence }: RecordedEdit): boolean => sequence <= (until.get(path) ?? 0);
  const read = new Map<number, LookDetails>();
  let edits: RecordedEdit[] = [];
  for (let wanted = new Set([...search.paths, ...search.lines]); wanted.size > 0; ) {
    const unread = looksWith(wanted, keys).filter((sequence) => !read.has(sequence));
    for (const look of await detailsOfLooks(database, unread)) read.set(look.sequence, look);
    if (unread.length > 0) edits = (await inSameProject([...read.values()], search.root)).flatMap(editsIn);

    const own = edits.filter(isOwn);
    const earlier = own.flatMap(({ sources = "", sequence }) => printsIn(sources).map((path) => ({ path, sequence })));
    const first = own
      .filter(({ path }) => search.paths.includes(path))
      .reduce((one, { sequence }) => Math.min(one, sequence), Number.POSITIVE_INFINITY);
    const lost = await underLostNames(
      edits.filter(({ path, sequence }) => !until.has(path) && sequence < first),
      search,
    );
    wanted = new Set();
    for (const { path, sequence } of [...earlier, ...lost.map(({ path }) => ({ path, sequence: first }))]) {
      if (sequence <= (until.get(path) ?? 0)) continue;
      until.set(path, sequence);
      wanted.add(path);
    }
  }
  // Calls of two sessions that overlapped have the same look in each.
  const once = new Map(edits.filter(isOwn).map((edit) => [`${edit.call} ${edit.path} ${edit.hunks.join()}`, edit]));
  return [...once.values()].sort((one, other) => other.sequence - one.sequence);
}

function editsIn(look: LookDetails): RecordedEdit[] {
  return (look.details.marks?.lines ?? []).map((lines) => ({ ...lines, ...look }));
}
