import { columns, counted, printable, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { type FindingKind, findingsOf } from "./findings.ts";
import type { Machine } from "./machine.ts";
import type { Count } from "./sql/reader-state.ts";

const PLAIN_COUNTS = ["receipts", "sessions", "failures", "gaps", "secrets"] as const;
const GROUPED_COUNTS = ["egress", "verdicts"] as const;

type Activity = Record<(typeof PLAIN_COUNTS)[number], number> &
  Record<(typeof GROUPED_COUNTS)[number], Record<string, number>>;

/** What one run took from the stream. */
export interface ReadSummary {
  messages: number;
  receipts: number;
  startedOver: boolean;
}

interface MachineReport extends Activity, Pick<Machine, "id" | "name" | "checkpoint" | "duplicates" | "rejected"> {
  lastHeard?: string;
  findings: { kind: FindingKind; message: string; accepted: boolean }[];
}

export interface FleetReport {
  /** At least one machine is enrolled, and every finding has been accepted. */
  valid: boolean;
  read: ReadSummary;
  total: Activity;
  machines: MachineReport[];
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

function machineReportOf(machine: Machine, quietBefore: number): MachineReport {
  const { id, name, heardAt, checkpoint, duplicates, rejected } = machine;
  const findings = findingsOf(machine, quietBefore).map((finding) => ({
    kind: finding.kind,
    message: finding.message,
    accepted: machine.accepted.includes(finding.id),
  }));
  const lastHeard = heardAt === undefined ? undefined : new Date(heardAt).toISOString();
  return { id, name, findings, lastHeard, ...noActivity(), duplicates, rejected, checkpoint };
}

export function reportOf(all: Machine[], counts: Count[], read: ReadSummary, quietBefore: number): FleetReport {
  const byId = new Map(all.map((machine) => [machine.id, machineReportOf(machine, quietBefore)]));
  const total = noActivity();
  for (const count of counts) {
    add(total, count);
    add(byId.get(count.machine) ?? noActivity(), count);
  }
  const machines = [...byId.values()].sort((one, other) => ((one.name ?? one.id) < (other.name ?? other.id) ? -1 : 1));
  const isSound = machines.every(({ findings }) => findings.every(({ accepted }) => accepted));
  return { valid: isSound && machines.some(({ name }) => name !== undefined), read, total, machines };
}

function rowOf(machine: MachineReport): string[] {
  const { name = "", findings, lastHeard } = machine;
  const kinds = new Set(findings.map(({ kind, accepted }) => (accepted ? `(${kind})` : kind)));
  const heard = lastHeard === undefined ? "never" : localTime(lastHeard);
  const figures = PLAIN_COUNTS.map((count) => machine[count].toLocaleString("en"));
  return [printable(name), [...kinds].join(", ") || (lastHeard ? "ok" : "waiting"), heard, ...figures];
}

function listOf(title: string, counts: Record<string, number>): string[] {
  const rows = Object.entries(counts)
    .sort(([, one], [, other]) => other - one)
    .map(([name, count]) => [`  ${printable(name)}`, count.toLocaleString("en")]);
  return rows.length === 0 ? [] : ["", styled("bold", title), ...columns(rows)];
}

export function describeReport({ valid, read, total, machines }: FleetReport): string[] {
  const enrolled = machines.filter(({ name }) => name !== undefined);
  const open = machines.flatMap(({ id, name = id, findings }) =>
    findings.filter(({ accepted }) => !accepted).map(({ kind, message }) => `${printable(name)}: ${kind}. ${message}`),
  );
  const notes = [
    read.startedOver && "The stream was made anew or lost messages, so it was read again from its start.",
    enrolled.length === 0 && "No machine is enrolled. Run `receipts fleet enrol KEY.pem` with what `key show` prints.",
    ...enrolled.map(
      ({ name = "", rejected }) =>
        rejected > 0 && `${printable(name)}: passed over ${counted(rejected, "item")} that it did not sign.`,
    ),
  ].filter((note) => note !== false);
  const heading = ["MACHINE", "STATE", "LAST HEARD", ...PLAIN_COUNTS.map((count) => count.toUpperCase())];
  const summary = `${counted(enrolled.length, "machine")}, ${counted(open.length, "finding")}`;
  return [
    ...(enrolled.length > 0 ? columns([heading, ...enrolled.map(rowOf)]) : []),
    ...listOf("Egress", total.egress),
    ...listOf("Verdicts", total.verdicts),
    "",
    ...notes.map((note) => `Note: ${note}`),
    ...open,
    `${valid ? styled("green", "OK") : styled("red", "FAILED")}  ${summary}. Verified ${counted(read.receipts, "new receipt")}.`,
  ];
}
