// Finds calls by their text and their facts. There is no index of the text: `forget` could not erase from one.
import type { EgressClass, Status } from "../../receipt/types.ts";
import type { Database, SqlValue } from "../database.ts";
import { extentOf, KEPT_DETAILS } from "../entries.ts";
import { boundsOf } from "./calls.ts";
import { CALL_STATUS, IS_OF_CALL, isFirstWith, SAME_CALL } from "./scope.ts";

/** A call matches if it meets all of these, though not all need be on one of its receipts. */
export interface Search {
  /** Each has to be in its arguments, error, folder or hosts, or name its tool, rule, event or id. In any letter case. */
  words?: string[];
  session?: string;
  tool?: string;
  event?: string;
  status?: Status;
  egress?: EgressClass | "any";
  host?: string;
  rule?: string;
  /** Whether a rule asked or denied, and whether a secret was removed. */
  warned?: true;
  secrets?: true;
  /** Milliseconds since 1970, as in a `Scope`. */
  since?: number;
  until?: number;
  before?: number;
}

/** One query reads so many receipts. No transaction stays open for longer, and an abandoned search stops there. */
const STRETCH = 32_768;
const IN_STRETCH = "sequence >= $low AND sequence < $high";

/** What all receipts of a call share, more or less. `@` stands for a row of `facts`, and `$name` for the value. */
const SHARED = {
  session: "@.session = $session",
  tool: "@.tool = $tool COLLATE NOCASE",
  since: "+@.time >= $since",
  until: "+@.time < $until",
};

/** What one receipt of a call has, rarest first. */
const TRAITS = {
  secrets: "@.secrets IS NOT NULL AND $secrets",
  rule: "@.rule = $rule",
  warned: "@.decision != 'pass' AND $warned",
  host: `@.egress IS NOT NULL AND EXISTS (SELECT 1 FROM details d, json_each(${KEPT_DETAILS}, '$.hosts') h
    WHERE d.sequence = @.sequence AND h.value = $host)`,
  egress: "@.egress IS NOT NULL AND ($egress = 'any' OR instr(',' || @.egress || ',', ',' || $egress || ','))",
  event: "@.event = $event COLLATE NOCASE",
};

/** A quick test on the stored JSON text, which passes too much: SQLite folds the case of ASCII only. */
function roughPattern(word: string): string {
  return `%${JSON.stringify(word)
    .slice(1, -1)
    .replace(/[^ -~]|%/gu, "_")}%`;
}

function exactPattern(word: string): string {
  const eitherCase = word.replace(
    /[*?[\p{L}]/gu,
    (letter) => `[${letter}${letter.toLowerCase()}${letter.toUpperCase()}]`,
  );
  return `*${eitherCase}*`;
}

function isNamedBy(at: number): string {
  return `(ifnull(@.tool, iif(@.call IS NULL, @.event, NULL)) LIKE $name${at} ESCAPE '\\' OR @.rule LIKE $name${at} ESCAPE '\\'
    OR @.call_id = $word${at} OR @.session = $word${at})`;
}

function hasWord(at: number): string {
  return `(${isNamedBy(at)} OR EXISTS (SELECT 1 FROM details d CROSS JOIN json_tree(${KEPT_DETAILS}) t
    WHERE d.sequence = @.sequence AND d.body LIKE $rough${at} AND t.atom GLOB $exact${at}
      AND t.fullkey != '$.salt' AND t.fullkey NOT GLOB '$.marks*' AND t.fullkey NOT GLOB '$.actions*.[kelo]*' AND t.fullkey NOT GLOB '$.sealed*'))`;
}

/** Two plain scans, which are several times faster than looking up each receipt's details. */
function candidatesFor(places: number[]): string {
  return `f.sequence IN (
    SELECT sequence FROM details WHERE ${IN_STRETCH} AND ${places.map((at) => `body LIKE $rough${at}`).join(" AND ")}
    UNION ALL SELECT sequence FROM facts n WHERE ${IN_STRETCH} AND (${places.map(isNamedBy).join(" OR ").replaceAll("@", "n")}))`;
}

function queryFor(search: Search): { sql: string; parameters: Record<string, SqlValue> } {
  const values = new Map<string, SqlValue | undefined>(Object.entries({ ...search, words: undefined }).map(asSql));
  const parameters: Record<string, SqlValue> = {};
  const given = (conditions: Record<string, string>): string[] =>
    Object.entries(conditions).flatMap(([name, sql]) => {
      const value = values.get(name);
      if (value !== undefined) parameters[`$${name}`] = value;
      return value === undefined ? [] : [sql];
    });
  const places = (search.words ?? []).map((word, at) => {
    parameters[`$word${at}`] = word;
    parameters[`$name${at}`] = `%${word.replace(/[%_\\]/g, "\\$&")}%`;
    parameters[`$rough${at}`] = roughPattern(word);
    parameters[`$exact${at}`] = exactPattern(word);
    return at;
  });

  const facts = [...given(TRAITS), ...(search.status === "failure" ? ["@.status = 'failure'"] : [])];
  const text = places.length > 0 ? [places.map(hasWord).join(" AND ")] : [];
  // A call is found at its first receipt that has the rarest trait, and so only once.
  const [rarest = "true", ...others] = [...facts, ...text];
  const found = (row: string): string => [...given(SHARED), rarest].join(" AND ").replaceAll("@", row);
  const isScan = text.length > 0 && facts.length === 0 && search.session === undefined;
  const conditions = [
    isScan ? candidatesFor(places) : IN_STRETCH,
    ...(search.status === "pending" ? ["f.status = 'pending'"] : []),
    found("f"),
    ...given({ status: `${IS_OF_CALL} AND ${CALL_STATUS} = $status` }),
    isFirstWith(found("e")),
    ...others.map(
      (sql) => `(${sql.replaceAll("@", "f")} OR EXISTS (SELECT 1 ${SAME_CALL} AND ${sql.replaceAll("@", "e")}))`,
    ),
  ];
  return {
    sql: `SELECT sequence FROM facts f WHERE ${conditions.join(" AND ")} ORDER BY 1 DESC LIMIT $limit`,
    parameters,
  };
}

function asSql([name, value]: [string, string | number | true | undefined]): [string, SqlValue | undefined] {
  return [name, value === true ? 1 : value];
}

/** A receipt of each matching call, newest first. Each connection reads a stretch of the chain beside the others. */
export async function search(
  connections: [Database, ...Database[]],
  wanted: Search,
  limit: number,
  signal: AbortSignal,
): Promise<number[]> {
  const { sql, parameters } = queryFor(wanted);
  const [{ last }, [after, end]] = await Promise.all([extentOf(connections[0]), boundsOf(connections[0], wanted)]);
  const found: number[] = [];
  let high = Math.min(last + 1, end, wanted.before ?? end);
  while (high > after + 1 && found.length < limit) {
    signal.throwIfAborted();
    const stretches = connections.map((database) => {
      const $high = high;
      high -= STRETCH;
      return database.all<{ sequence: number }>(sql, { ...parameters, $low: high, $high, $limit: limit });
    });
    found.push(...(await Promise.all(stretches)).flat().map((row) => row.sequence));
  }
  return found.slice(0, limit);
}
