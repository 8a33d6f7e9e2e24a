import type { PlacedEntry } from "../../hosts/recorded.ts";
import { type Status, sequenceOf } from "../../receipt/types.ts";
import type { Database, SqlValue } from "../database.ts";
import { entriesIn } from "../entries.ts";
import { type Call, fold } from "./fold.ts";
import { SAME_CALL } from "./scope.ts";

/** A call matches if one of its receipts does. `status` is that of the call as a whole. */
export interface CallFilter {
  session?: string;
  /** In any letter case. */
  tool?: string;
  event?: string;
  status?: Status;
  channel?: string;
  /** Milliseconds since 1970: from `since`, and before `until`. */
  since?: number;
  until?: number;
  /** Sequences, both excluded. */
  after?: number;
  before?: number;
}

/** `@` stands for a row of `facts`, and `$name` for the filter's value. */
const CONDITIONS: Record<keyof CallFilter, string> = {
  session: "@.session = $session",
  tool: "@.tool = $tool COLLATE NOCASE",
  event: "@.event = $event COLLATE NOCASE",
  status: "@.status = $status",
  channel: "@.channel = $channel",
  // The plus keeps SQLite on the order of the chain, where it would otherwise sort a whole period for each page.
  since: "+@.time >= $since",
  until: "+@.time < $until",
  after: "@.sequence > $after",
  before: "@.sequence < $before",
};

const PAGE_CALLS = 256;

/** SQL for the rows `f` of `facts` that each stand for one matching call: its first receipt that matches. */
function matching(filter: CallFilter): { where: string; parameters: Record<string, SqlValue> } {
  const values = new Map(Object.entries(filter));
  const used = Object.entries(CONDITIONS).filter(([name]) => values.get(name) !== undefined);
  const of = (row: string): string => used.map(([, sql]) => `${sql.replaceAll("@", row)} AND `).join("");
  const hasNoEnding =
    filter.status === "pending" ? ` AND NOT EXISTS (SELECT 1 ${SAME_CALL} AND e.status != 'pending')` : "";
  return {
    where: `${of("f")} NOT EXISTS (SELECT 1 ${SAME_CALL} AND ${of("e")} e.sequence < f.sequence)${hasNoEnding}`,
    parameters: Object.fromEntries(used.map(([name]) => [`$${name}`, values.get(name)])),
  };
}

/** The sequences that a period's receipts lie between, both excluded. */
export async function boundsOf(database: Database, { since, until }: CallFilter): Promise<[number, number]> {
  const everything: [number, number] = [0, Number.MAX_SAFE_INTEGER];
  if (since === undefined) return everything;
  const sql = "SELECT min(+sequence) - 1 AS low, max(+sequence) + 1 AS high FROM facts WHERE time >= ? AND time < ?";
  const row = await database.first<{ low: number | null; high: number | null }>(sql, [since, until ?? everything[1]]);
  return [row?.low ?? 0, row?.high ?? 0];
}

/** The calls that these receipts belong to, in the same order. */
export async function callsAt(database: Database, sequences: number[]): Promise<Call[]> {
  const selection = `SELECT value FROM json_each(?1) UNION SELECT e.sequence FROM json_each(?1)
    CROSS JOIN facts f ON f.sequence = value CROSS JOIN facts e INDEXED BY facts_by_call USING (call)`;
  const byKey = new Map<number, PlacedEntry[]>();
  const bySequence = new Map<number, PlacedEntry[]>();
  for (const entry of await entriesIn(database, selection, [JSON.stringify(sequences)])) {
    const key = entry.call ?? sequenceOf(entry.receipt);
    const entries = byKey.get(key) ?? [];
    entries.push(entry);
    byKey.set(key, entries);
    bySequence.set(sequenceOf(entry.receipt), entries);
  }
  return sequences.flatMap((sequence) => {
    const [first, ...later] = bySequence.get(sequence) ?? [];
    return first ? [fold(first, later)] : [];
  });
}

/** Every matching call, a page at a time, with no transaction open in between. */
export async function* callsOf(
  database: Database,
  filter: CallFilter,
  order: "oldest-first" | "newest-first" = "oldest-first",
  pageSize = PAGE_CALLS,
): AsyncGenerator<Call[]> {
  const { where, parameters } = matching(filter);
  const sql = `SELECT sequence FROM facts f WHERE f.sequence > $low AND f.sequence < $high AND ${where}
    ORDER BY f.sequence ${order === "oldest-first" ? "ASC" : "DESC"} LIMIT $limit`;
  let [$low, $high] = await boundsOf(database, filter);
  [$low, $high] = [Math.max($low, filter.after ?? $low), Math.min($high, filter.before ?? $high)];
  for (;;) {
    const rows = await database.all<{ sequence: number }>(sql, { ...parameters, $low, $high, $limit: pageSize });
    const sequences = rows.map((row) => row.sequence);
    const end = sequences.at(-1);
    if (end === undefined) return;
    const calls = await callsAt(database, sequences);
    yield filter.status === undefined ? calls : calls.filter((call) => call.status === filter.status);
    if (sequences.length < pageSize) return;
    if (order === "oldest-first") $low = end;
    else $high = end;
  }
}

/** The one session whose id is, or starts with, `text`; or all that start with it, up to a few. */
export async function sessionsStartingWith(database: Database, text: string): Promise<string[]> {
  const sql =
    "SELECT DISTINCT session FROM facts WHERE session >= ?1 AND session < ?1 || char(1114111) ORDER BY 1 LIMIT 5";
  const sessions = (await database.all<{ session: string }>(sql, [text])).map((row) => row.session);
  return sessions[0] === text ? [text] : sessions;
}
