// What the calls of a filter changed, committed and ran, reduced in SQL to what has to be read.

import type { Action } from "../../hosts/model.ts";
import { FORMAT_1_PATHS } from "../../hosts/recorded.ts";
import type { WorkspaceDetails } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";
import type { Filter } from "./filter.ts";
import { conditionOf, isOfMostReceipts, type Selection, select, unorderedSelectionOf } from "./selection.ts";

const LOOKS = "facts e INDEXED BY facts_by_maker";

/** The looks `e` that found something which one of the filter's calls `f` may have made. */
async function looksOf(database: Database, filter: Filter): Promise<Selection> {
  // Sessions that worked side by side each get the look, and its first call is of only one of them.
  const where = `f.sequence = e.made_by AND ${conditionOf({ ...filter, session: undefined, calls: true })}`;
  if (filter.session !== undefined) {
    const from = "facts e INDEXED BY facts_by_session CROSS JOIN facts f NOT INDEXED";
    return { from, where: `e.session IN (SELECT value FROM json_each($session)) AND ${where}` };
  }
  return (await isOfMostReceipts(database, filter))
    ? { from: `${LOOKS} CROSS JOIN facts f NOT INDEXED`, where: `e.made_by NOTNULL AND ${where}` }
    : { from: `facts f INDEXED BY facts_by_time CROSS JOIN ${LOOKS}`, where };
}

const DETAILS_OF_LOOK = "LEFT JOIN details d ON d.sequence = e.sequence";

/** How often something happened, and its first and its last receipt. */
export interface Occurrences {
  count: number;
  first: number;
  last: number;
}

/** By whole path, which is `null` where the details are gone. `renames` are the looks that found it moved there. */
export async function changesFoundBy(
  database: Database,
  filter: Filter,
): Promise<(Occurrences & { path: string | null; renames: number[] })[]> {
  const { from, where } = await looksOf(database, filter);
  const hasFiles = "SELECT body ->> '$.issuer.runtime.workspace.files' FROM receipts WHERE sequence = e.sequence";
  const changes = `SELECT (${KEPT_DETAILS} ->> '$.workspace.root') || '/' || (c.value ->> 'path') AS path,
      e.sequence, c.value ->> 'status' = 'renamed' AS is_rename
    FROM ${from} ${DETAILS_OF_LOOK}
    CROSS JOIN jsonb_each(ifnull(jsonb_extract(${KEPT_DETAILS}, '$.workspace.changes'), '[{}]')) c
    WHERE ${where} AND (e.commits IS NULL OR (${hasFiles}))`;
  // Without the limit, SQLite would sort the whole details along with each path.
  const sql = `SELECT path, count(*) AS count, min(sequence) AS first, max(sequence) AS last,
    json_group_array(sequence) FILTER (WHERE is_rename) AS renames FROM (${changes} LIMIT -1) GROUP BY 1`;
  const rows = await select<Occurrences & { path: string | null; renames: string }>(database, sql, filter);
  return rows.map((row) => ({ ...row, renames: JSON.parse(row.renames) }));
}

/** What these looks found, by sequence. */
export async function findingsAt(database: Database, looks: number[]): Promise<Map<number, WorkspaceDetails>> {
  const sql = `SELECT sequence, ${KEPT_DETAILS} -> 'workspace' AS found FROM details d
    WHERE sequence IN (SELECT value FROM json_each(?)) AND found NOTNULL`;
  const rows = await database.all<{ sequence: number; found: string }>(sql, [JSON.stringify(looks)]);
  return new Map(rows.map(({ sequence, found }) => [sequence, JSON.parse(found)]));
}

export interface Edits extends Occurrences {
  cwd: string | undefined;
  /** None where the details are gone. */
  actions: Action[];
  /** The recorder was at work in their sessions. */
  wereWatched: boolean;
}

/** What editing tools reported with success, in calls that no look names. Only an ending knows whether a file was new. */
export async function editsReportedBy(database: Database, filter: Filter): Promise<Edits[]> {
  const succeeded: Filter = { ...filter, status: "success" };
  const { from, where } = await unorderedSelectionOf(database, succeeded);
  const members = ["$.cwd", "$.actions", ...FORMAT_1_PATHS].map((path) => `'${path}'`).join();
  const sql = `SELECT (SELECT json_extract(${KEPT_DETAILS}, ${members}) FROM facts e INDEXED BY facts_by_call
        CROSS JOIN details d USING (sequence) WHERE e.call = f.call AND instr(e.kinds, 'write') ORDER BY e.sequence DESC) AS kept,
      f.channel != 'transcript' AND f.session IN (SELECT session FROM ${LOOKS} WHERE made_by NOTNULL) AS watched,
      count(*) AS count, min(f.sequence) AS first, max(f.sequence) AS last
    FROM ${from} WHERE f.opens AND instr(f.kinds, 'write')
      AND NOT EXISTS (SELECT 1 FROM ${LOOKS} WHERE made_by = f.sequence) AND ${where} GROUP BY 1, 2`;
  const rows = await select<Occurrences & { kept: string | null; watched: number | null }>(database, sql, succeeded);
  return rows.map(({ kept, watched, ...occurrences }) => {
    const [cwd, actions, ...paths] = JSON.parse(kept ?? "[]");
    const inFormat1 = paths.filter(Boolean).map((path: string) => ({ kind: "write", path, effect: "edit" }));
    return { ...occurrences, cwd: cwd ?? undefined, actions: actions ?? inFormat1, wereWatched: watched === 1 };
  });
}

export interface CommitFound {
  sha: string;
  subject: string;
  repository: string;
  session: string;
  /** Of the look that found it, and of the first call that may have made it. */
  sequence: number;
  call: number;
  time: number;
}

/** Newest first. One that two sessions saw counts once. */
export async function commitsFoundBy(
  database: Database,
  filter: Filter,
  limit = -1,
): Promise<(CommitFound & { total: number })[]> {
  const { from, where } = await looksOf(database, filter);
  const sql = `SELECT c.value ->> 'sha' AS sha, c.value ->> 'subject' AS subject, d.body ->> '$.workspace.root' AS repository,
      e.session, max(e.sequence) AS sequence, e.made_by AS call, e.time, count(*) OVER () AS total
    FROM ${from} ${DETAILS_OF_LOOK} CROSS JOIN json_each(${KEPT_DETAILS}, '$.workspace.commits') c
    WHERE e.commits AND ${where} GROUP BY 1 ORDER BY e.time DESC, c.key DESC LIMIT $limit`;
  return select(database, sql, filter, { limit });
}

/** How many more commits there are, by looks whose details are erased, sealed or left out. */
export async function hiddenCommitsBy(database: Database, filter: Filter): Promise<number> {
  const { from, where } = await looksOf(database, filter);
  const sql = `SELECT total(commits) AS commits FROM (SELECT DISTINCT e.made_by, e.time, e.commits
    FROM ${from} ${DETAILS_OF_LOOK} WHERE e.commits AND ${KEPT_DETAILS} -> 'workspace' IS NULL AND ${where})`;
  return (await select<{ commits: number }>(database, sql, filter))[0]?.commits ?? 0;
}

/** A session's shell calls up to one, from its first that failed. Before that, no check can stand as failed. */
export async function commandsSinceFailure(database: Database, session: string, last: number): Promise<number[]> {
  const inSession = "FROM facts INDEXED BY facts_by_session WHERE session = ?1 AND instr(kinds, 'shell')";
  const sql = `SELECT sequence ${inSession} AND opens AND sequence <= ?2
    AND sequence >= (SELECT min(call) ${inSession} AND status = 'failure')`;
  return (await database.all<{ sequence: number }>(sql, [session, last])).map((row) => row.sequence);
}

/** The different commands, in calls that succeeded, whose details have one of these pieces of text. */
export async function commandsWith(
  database: Database,
  filter: Filter,
  pieces: readonly string[],
): Promise<(Occurrences & { command: string })[]> {
  const succeeded: Filter = { ...filter, status: "success" };
  const { from, where } = await unorderedSelectionOf(database, succeeded);
  const hasPiece = pieces.map((_, at) => `d.body GLOB $piece${at}`).join(" OR ");
  const sql = `SELECT (SELECT ifnull(body ->> '$.actions[0].command', body ->> '$.input.command') FROM details
        WHERE sequence = f.sequence) AS command, count(*) AS count, min(f.sequence) AS first, max(f.sequence) AS last
    FROM ${from} WHERE f.opens AND instr(f.kinds, 'shell') AND (SELECT ${hasPiece} FROM details d WHERE d.sequence = f.sequence)
      AND ${where} GROUP BY 1 HAVING typeof(command) = 'text'`;
  return select(database, sql, succeeded, Object.fromEntries(pieces.map((piece, at) => [`piece${at}`, `*${piece}*`])));
}
