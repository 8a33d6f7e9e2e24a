import { printable } from "../../receipt/text.ts";
import type { Range } from "../../receipt/types.ts";
import { isFinished, type Machine, type Piece } from "./machine.ts";

export type FindingKind = "not-enrolled" | "rolled-back" | "forked" | "missing" | "broken" | "recording-off" | "quiet";

export interface Finding {
  kind: FindingKind;
  message: string;
  /** What `fleet accept` remembers it by. It changes when there is something new to look into. */
  id: string;
}

function finding(kind: FindingKind, place: string | number, message: string): Finding {
  return { kind, message, id: `${kind} ${place}` };
}

function spanOf([from, to]: Range): string {
  return from === to ? `receipt ${from}` : `receipts ${from} to ${to}`;
}

/** Pieces that link up are joined, so two that touch or overlap contradict each other. */
function conflictOf(earlier: Piece, later: Piece): Finding | undefined {
  if (earlier.first > later.last + 1 || later.first > earlier.last + 1) return undefined;
  const parting = Math.max(earlier.first, later.first);
  const place = `${parting} ${earlier.from} ${later.from}`;
  if (earlier.to <= later.from && parting <= earlier.last) {
    const lost = spanOf([parting, earlier.last]);
    return finding("rolled-back", place, `It went back to receipt ${later.first - 1}, and no longer has its ${lost}.`);
  }
  return finding("forked", place, `Two chains go on side by side from receipt ${parting}: a copy of it is running.`);
}

function missingFrom({ pieces, claimed }: Machine): Range[] {
  const missing: Range[] = [];
  let covered = 0;
  for (const { first, last } of pieces.toSorted((one, other) => one.first - other.first)) {
    if (first > covered + 1) missing.push([covered + 1, first - 1]);
    covered = Math.max(covered, last);
  }
  return claimed > covered ? [...missing, [covered + 1, claimed]] : missing;
}

function recordingOff({ losses = [], coverage, job }: Machine): Finding[] {
  const stopped = losses.map(({ agent, event, sequence, time }) => {
    const how = event === "hooks-off" ? "taken out or switched off by hand" : "removed";
    const when = `in receipt ${sequence}, at ${new Date(time).toISOString()}`;
    return finding("recording-off", `${sequence} ${agent}`, `The hooks of ${printable(agent)} were ${how}: ${when}.`);
  });
  // A job has hooks for every agent, whether or not it could run them.
  const neverOn = job ? [] : (coverage?.off ?? []).filter((agent) => !losses.some((loss) => loss.agent === agent));
  const advice = "Run `receipts doctor` on it.";
  return [
    ...stopped,
    ...neverOn.map((agent) => finding("recording-off", agent, `The hooks of ${printable(agent)} don't run. ${advice}`)),
  ];
}

function silenceOf(machine: Machine, quietBefore: number): Finding | undefined {
  const { heardAt, enrolledAt = 0, isTeam } = machine;
  if ((isTeam && heardAt === undefined) || isFinished(machine)) return undefined;
  const since = heardAt ?? enrolledAt;
  if (since >= quietBefore) return undefined;
  const what = heardAt === undefined ? "since it was enrolled, at" : "since";
  return finding("quiet", since, `Nothing signed has come from it ${what} ${new Date(since).toISOString()}.`);
}

/** All that is wrong with a machine. It is quiet if it was last heard before `quietBefore`. */
export function findingsOf(machine: Machine, quietBefore: number): Finding[] {
  if (machine.name === undefined) {
    const message =
      "Messages come under this id, and are not read until its key is enrolled, or a team's that vouches for it.";
    return [{ kind: "not-enrolled", message, id: "not-enrolled" }];
  }
  const { contradiction, breaks } = machine;
  const pieces = machine.pieces.toSorted((one, other) => one.from - other.from);
  const findings = [
    ...pieces.flatMap((earlier, index) => pieces.slice(index + 1).map((later) => conflictOf(earlier, later))),
    contradiction === undefined
      ? undefined
      : finding("forked", contradiction, `Its checkpoint of ${contradiction} receipts is not of those that it sent.`),
    ...missingFrom(machine).map((range) =>
      finding("missing", range.join(), `No sound copy of ${spanOf(range)} came. Run \`receipts fleet resend\` on it.`),
    ),
    ...breaks.map((at) =>
      finding("broken", at, `In receipt ${at}, its daemon found its store tampered with or damaged.`),
    ),
    ...recordingOff(machine),
    silenceOf(machine, quietBefore),
  ];
  return findings.filter((found) => found !== undefined);
}

export function openFindingsOf(machine: Machine, quietBefore: number): Finding[] {
  return findingsOf(machine, quietBefore).filter(({ id }) => !machine.accepted.includes(id));
}
