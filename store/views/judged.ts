// What the policy made of the calls in a scope: what left the machine, and what a rule warned of.
import { EGRESS_CLASSES, type EgressClass } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";
import { CALL_STATUS, isFirstWith, type Scope, scoped } from "./scope.ts";

export interface HostCounts {
  /** `null` stands for the calls that name no host, or whose details are gone. */
  host: string | null;
  calls: number;
  failures: number;
}

export interface EgressCounts {
  calls: number;
  /** Denied calls included. One that failed may still have sent something. */
  failures: number;
  /** Most called first. A call counts for each host that it names. */
  hosts: HostCounts[];
}

export interface Egress extends EgressCounts {
  /** A call counts in each of its classes. */
  classes: (EgressCounts & { class: EgressClass })[];
}

export interface Warning {
  rule: string;
  decision: "ask" | "deny";
  calls: number;
  /** Those whose verdict was answered. The rest were judged in shadow, and not held up. */
  enforced: number;
  last_sequence: number;
}

interface EgressRow extends Omit<EgressCounts, "hosts"> {
  classes: string;
  hosts: string | null;
}

export const IS_WARNING = `f.rule IS NOT NULL AND f.decision != 'pass' AND ${isFirstWith("e.decision != 'pass'")}`;
export const IS_EGRESS = `f.egress IS NOT NULL AND ${isFirstWith("e.egress IS NOT NULL")}`;

function sumOf(rows: EgressRow[]): EgressCounts {
  const total = { calls: 0, failures: 0 };
  const byHost = new Map<string | null, HostCounts>();
  for (const row of rows) {
    const named: string[] = JSON.parse(row.hosts ?? "[]");
    const hosts = (named.length > 0 ? named : [null]).map(
      (host) => byHost.get(host) ?? { host, calls: 0, failures: 0 },
    );
    for (const counts of hosts) byHost.set(counts.host, counts);
    for (const counts of [total, ...hosts]) {
      counts.calls += row.calls;
      counts.failures += row.failures;
    }
  }
  return { ...total, hosts: [...byHost.values()].sort((one, other) => other.calls - one.calls) };
}

export async function egressOf(database: Database, scope: Scope): Promise<Egress> {
  const { table, where, parameters } = scoped(scope, "facts_notable");
  const sql = `SELECT egress AS classes, ${KEPT_DETAILS} -> 'hosts' AS hosts, count(*) AS calls,
      sum(${CALL_STATUS} = 'failure') AS failures
    FROM ${table} LEFT JOIN details d USING (sequence) WHERE ${where} AND ${IS_EGRESS} GROUP BY 2, 1`;
  const rows = await database.all<EgressRow>(sql, parameters);
  const classes = EGRESS_CLASSES.map((name) => ({
    class: name,
    ...sumOf(rows.filter((row) => row.classes.split(",").includes(name))),
  }));
  return { ...sumOf(rows), classes: classes.filter(({ calls }) => calls > 0) };
}

/** Denials first, then the most frequent. */
export function warningsOf(database: Database, scope: Scope): Promise<Warning[]> {
  const { table, where, parameters } = scoped(scope, "facts_notable");
  const sql = `SELECT rule, decision, count(*) AS calls, sum(NOT body ->> '$.issuer.runtime.verdict.shadow') AS enforced,
      max(sequence) AS last_sequence
    FROM ${table} CROSS JOIN receipts USING (sequence)
    WHERE ${where} AND ${IS_WARNING}
    GROUP BY 1, 2 ORDER BY 2 DESC, 3 DESC, 1`;
  return database.all(sql, parameters);
}

/** A receipt of each of the latest calls that pushed, published or drew a warning, newest first. */
export async function notableOf(database: Database, scope: Scope, limit: number): Promise<number[]> {
  const { table, where, parameters } = scoped(scope, "facts_notable");
  const isNotable = (row: string): string => `(${row}.egress != 'network' OR ${row}.decision != 'pass')`;
  const having = (column: string): string => `SELECT sequence, time FROM ${table}
    WHERE ${where} AND f.${column} IS NOT NULL AND ${isNotable("f")} AND ${isFirstWith(isNotable("e"))}`;
  const sql = `${having("egress")} UNION ${having("rule")} ORDER BY time DESC, sequence DESC LIMIT $limit`;
  return (await database.all<{ sequence: number }>(sql, { ...parameters, $limit: limit })).map((row) => row.sequence);
}
