// The tables that the report and the overview both show.
import { EGRESS_CLASSES, type EgressClass } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { Breakdown } from "./figures.ts";
import { type Filter, UNKNOWN } from "./filter.ts";

export interface Outcomes {
  calls: number;
  /** Denied calls included. */
  failures: number;
}

export interface EgressCounts extends Outcomes {
  /** Most called first. `null` stands for the calls that name no host, or whose details are gone. */
  hosts: (Outcomes & { host: string | null })[];
}

export interface Egress extends EgressCounts {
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

export interface Gaps {
  missed: number;
  /** Those that a receipt, of any time, makes up for. */
  recovered: number;
  /** Most frequent first. */
  causes: { cause: string; missed: number; recovered: number }[];
}

export interface Activity extends Outcomes {
  /** Most used first. */
  agents: (Outcomes & { agent: string })[];
  tools: (Outcomes & { tool: string })[];
}

export async function activityOf(database: Database, filter: Filter): Promise<Activity> {
  // How a call stands takes a lookup, so failures are counted from their own index.
  const all = await Breakdown.of(database, { ...filter, calls: true }, ["agent", "tool"]);
  const failed = await Breakdown.of(database, { ...filter, status: "failure" }, ["agent", "tool"]);
  return {
    calls: all.calls,
    failures: failed.calls,
    agents: all
      .by("agent")
      .map(([agent, { calls }]) => ({ agent, calls, failures: failed.where("agent", agent).calls })),
    tools: all.by("tool").map(([tool, { calls }]) => ({ tool, calls, failures: failed.where("tool", tool).calls })),
  };
}

export async function egressOf(database: Database, filter: Filter): Promise<Egress> {
  const all = await Breakdown.of(database, { ...filter, egress: "any" }, ["egress", "host", "status"]);
  const outcomesOf = (part: typeof all): Outcomes => ({
    calls: part.calls,
    failures: part.where("status", "failure").calls,
  });
  const countsOf = (part: typeof all): EgressCounts => ({
    ...outcomesOf(part),
    hosts: part.by("host").map(([host, calls]) => ({ host: host === UNKNOWN ? null : host, ...outcomesOf(calls) })),
  });
  const classes = EGRESS_CLASSES.map((name) => ({ class: name, ...countsOf(all.where("egress", name)) }));
  return { ...countsOf(all), classes: classes.filter(({ calls }) => calls > 0) };
}

/** Denials first, then the most frequent. */
export async function warningsOf(database: Database, filter: Filter): Promise<Warning[]> {
  const all = await Breakdown.of(database, { ...filter, warned: true }, ["decision", "rule", "enforced"]);
  return (["deny", "ask"] as const).flatMap((decision) =>
    all
      .where("decision", decision)
      .by("rule")
      .map(([rule, part]) => ({
        rule,
        decision,
        calls: part.calls,
        enforced: part.where("enforced", "1").calls,
        last_sequence: part.last,
      })),
  );
}

export async function gapsOf(database: Database, filter: Filter): Promise<Gaps> {
  const all = await Breakdown.of(database, { ...filter, gap: "any" }, ["cause", "gap"]);
  const countsOf = (part: typeof all): Omit<Gaps, "causes"> => ({
    missed: part.calls,
    recovered: part.where("gap", "recovered").calls,
  });
  return { ...countsOf(all), causes: all.by("cause").map(([cause, part]) => ({ cause, ...countsOf(part) })) };
}
