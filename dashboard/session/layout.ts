// Lays a session's calls out in rows: subagents nested, and lanes for the lines from tainted calls to their sources.
import { grouped } from "../../common/grouped.ts";
import type { CallRow } from "../call-row.ts";

/** How a line meets a row: it begins there, passes by, passes and touches it, or ends there. */
export type Stroke = "top-end" | "pass" | "touch" | "bottom-end";

export interface Subagent {
  id: string;
  type: string | undefined;
  calls: number;
  isOpen: boolean;
}

export type TimelineRow = {
  depth: number;
  /** By lane, counted outwards from the rows. */
  strokes: ({ stroke: Stroke; source: number } | undefined)[];
} & ({ call: CallRow } | { subagent: Subagent });

export const MOST_LANES = 4;

interface Placed {
  row: TimelineRow;
  /** The calls that a line to this row stands for: its own, or all of a closed subagent. */
  holds: CallRow[];
}

/** A subagent stands under the call that started it. Until that call's ending tells which it was, at its first event. */
function nested(calls: CallRow[], closed: ReadonlySet<string>): Placed[] {
  const unplaced = grouped(calls, (call) => call.agent_id);
  const started = new Set(calls.map((call) => call.subagent));

  const withSubagent = (call: CallRow, depth: number): Placed[] => [
    { row: { call, depth, strokes: [] }, holds: [call] },
    ...(call.subagent === undefined ? [] : group(call.subagent, depth + 1)),
  ];
  function group(id: string, depth: number): Placed[] {
    const own = unplaced.get(id);
    if (!own) return [];
    unplaced.delete(id);
    const inside = own.flatMap((call) => withSubagent(call, depth));
    const count = own.filter((call) => call.tool_name !== undefined).length;
    const subagent = {
      id,
      type: own.find((call) => call.agent_type)?.agent_type,
      calls: count,
      isOpen: !closed.has(id),
    };
    const row = { subagent, depth, strokes: [] };
    return subagent.isOpen ? [{ row, holds: [] }, ...inside] : [{ row, holds: inside.flatMap(({ holds }) => holds) }];
  }

  const placed = calls.flatMap((call) => {
    if (call.agent_id === undefined) return withSubagent(call, 0);
    return started.has(call.agent_id) ? [] : group(call.agent_id, 1);
  });
  // Subagents that claim to have started each other are still shown.
  return [...placed, ...[...unplaced.keys()].flatMap((id) => (id === undefined ? [] : group(id, 1)))];
}

/** One line for each source, through all the calls that it tainted. One that finds no free lane is not drawn. */
function drawLines(placed: Placed[]): void {
  const rowOf = new Map(
    placed.flatMap(({ holds }, at) => holds.flatMap((call) => call.sequences.map((it) => [it, at]))),
  );
  const lines = new Map<number, Set<number>>();
  for (const [at, { holds }] of placed.entries()) {
    for (const source of holds.flatMap((call) => call.verdict?.taint?.sequence ?? [])) {
      const from = rowOf.get(source);
      if (from !== undefined && from !== at) lines.set(source, (lines.get(source) ?? new Set([from])).add(at));
    }
  }
  for (const [source, touched] of lines) {
    const top = Math.min(...touched);
    const rows = placed.slice(top, Math.max(...touched) + 1).map(({ row }) => row);
    const lane = [...Array(MOST_LANES).keys()].find((it) => rows.every(({ strokes }) => !strokes[it]));
    if (lane === undefined) continue;
    for (const [at, { strokes }] of rows.entries()) {
      const within = touched.has(top + at) ? "touch" : "pass";
      strokes[lane] = { source, stroke: at === 0 ? "top-end" : at === rows.length - 1 ? "bottom-end" : within };
    }
  }
}

/** `calls` are oldest first. */
export function layOut(calls: CallRow[], closed: ReadonlySet<string>): TimelineRow[] {
  const placed = nested(calls, closed);
  drawLines(placed);
  return placed.map(({ row }) => row);
}
