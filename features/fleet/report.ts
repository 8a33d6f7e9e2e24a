import type { CoverageFacts } from "../../receipt/types.ts";
import { type FindingKind, findingsOf } from "./findings.ts";
import { isFinished, type Machine } from "./machine.ts";
import type { ReadSummary } from "./refresh.ts";
import type { Count } from "./sql/reader-state.ts";

export const PLAIN_COUNTS = ["receipts", "sessions", "failures", "gaps", "secrets"] as const;
const GROUPED_COUNTS = ["egress", "verdicts"] as const;

type Activity = Record<(typeof PLAIN_COUNTS)[number], number> &
  Record<(typeof GROUPED_COUNTS)[number], Record<string, number>>;

type Told = Pick<Machine, "id" | "name" | "version" | "checkpoint" | "duplicates" | "rejected">;

export interface MachineReport extends Activity, Told, Partial<CoverageFacts> {
  /** The name of the team's key that vouches for it, or its id if that is no longer enrolled. */
  team?: string;
  job?: { finished: boolean; commit?: string };
  lastHeard?: string;
  findings: { kind: FindingKind; message: string; accepted: boolean }[];
}

export interface FleetReport {
  /** At least one machine is enrolled, and every finding has been accepted. */
  valid: boolean;
  read: ReadSummary;
  total: Activity;
  machines: MachineReport[];
  teams: Pick<Machine, "id" | "name">[];
}

function noActivity(): Activity {
  return { receipts: 0, sessions: 0, failures: 0, gaps: 0, secrets: 0, egress: {}, verdicts: {} };
}

function add(activity: Activity, { name, count }: Count): void {
  for (const plain of PLAIN_COUNTS) if (name === plain) activity[plain] += count;
  for (const group of GROUPED_COUNTS) {
    const member = name.slice(group.length + 1);
    if (name.startsWith(`${group} `)) activity[group][member] = (activity[group][member] ?? 0) + count;
  }
}

function machineReportOf(machine: Machine, teams: FleetReport["teams"], quietBefore: number): MachineReport {
  const { id, name, version, vouch, heardAt, checkpoint, duplicates, rejected } = machine;
  const { sequence: _sequence, time: _time, ...coverage } = machine.coverage ?? {};
  const team = teams.find((one) => one.id === vouch?.team)?.name ?? vouch?.team;
  const job = machine.job && { finished: isFinished(machine), commit: vouch?.commit };
  const findings = findingsOf(machine, quietBefore).map((finding) => ({
    kind: finding.kind,
    message: finding.message,
    accepted: machine.accepted.includes(finding.id),
  }));
  const lastHeard = heardAt === undefined ? undefined : new Date(heardAt).toISOString();
  const standing = { id, name, team, job, findings, lastHeard, version, ...coverage };
  return { ...standing, ...noActivity(), duplicates, rejected, checkpoint };
}

export function reportOf(all: Machine[], counts: Count[], read: ReadSummary, quietBefore: number): FleetReport {
  const isTeam = (key: Machine): boolean => key.isTeam === true && key.heardAt === undefined;
  const teams = all.filter(isTeam).map(({ id, name }) => ({ id, name }));
  const chains = all.filter((key) => !isTeam(key));
  const byId = new Map(chains.map((machine) => [machine.id, machineReportOf(machine, teams, quietBefore)]));
  const total = noActivity();
  for (const count of counts) {
    add(total, count);
    add(byId.get(count.machine) ?? noActivity(), count);
  }
  const machines = [...byId.values()].sort((one, other) => ((one.name ?? one.id) < (other.name ?? other.id) ? -1 : 1));
  const isSound = machines.every(({ findings }) => findings.every(({ accepted }) => accepted));
  return { valid: isSound && machines.some(({ name }) => name !== undefined), read, total, machines, teams };
}
