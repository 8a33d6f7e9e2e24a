import { columns, counted, printable, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { type FleetReport, type MachineReport, PLAIN_COUNTS } from "./report.ts";

const HEADING = ["MACHINE", "STATE", "AGENTS", "MODE", "VERSION", "LAST HEARD"];

function rowOf(machine: MachineReport): string[] {
  const { name = "", findings, lastHeard, agents, mode, system, version = "" } = machine;
  const kinds = new Set(findings.map(({ kind, accepted }) => (accepted ? `(${kind})` : kind)));
  const state = [...kinds].join(", ") || (lastHeard ? "ok" : "waiting");
  const heard = lastHeard === undefined ? "never" : localTime(lastHeard);
  const recorded = agents === undefined ? "" : agents.join(", ") || "none";
  const modes = [mode ?? [], system ? "system" : []].flat().join(", ");
  const figures = PLAIN_COUNTS.map((count) => machine[count].toLocaleString("en"));
  return [name, state, recorded, modes, version, heard, ...figures].map(printable);
}

/** Each line names the machines behind it, the busiest first. */
function listOf(title: string, group: "egress" | "verdicts", { total, machines }: FleetReport): string[] {
  const rows = Object.entries(total[group])
    .sort(([, one], [, other]) => other - one)
    .map(([what, count]) => {
      const countOf = (machine: MachineReport): number => machine[group][what] ?? 0;
      const behind = machines.filter(countOf).sort((one, other) => countOf(other) - countOf(one));
      const names = behind.map((machine) => `${machine.name} (${countOf(machine).toLocaleString("en")})`);
      return [`  ${what}`, count.toLocaleString("en"), names.join(", ")].map(printable);
    });
  return rows.length === 0 ? [] : ["", styled("bold", title), ...columns(rows)];
}

function notesOn({ read, teams }: FleetReport, enrolled: MachineReport[]): string[] {
  return [
    read.startedOver && "The stream was made anew or lost messages, so it was read again from its start.",
    enrolled.length === 0 &&
      (teams.length > 0
        ? "Nothing has come yet that your team's key vouches for."
        : "No machine is enrolled. Run `receipts fleet enrol KEY.pem` with what `key show` prints."),
    ...enrolled.flatMap(({ name, rejected, unchecked }) => [
      rejected > 0 && `${name}: passed over ${counted(rejected, "item")} that it did not sign.`,
      unchecked !== undefined &&
        `${name}: its daemon can't read the settings of ${unchecked.join(", ")}, and would not notice an edit.`,
    ]),
  ].filter((note) => note !== false);
}

export function describeReport(report: FleetReport): string[] {
  const { valid, read, machines } = report;
  const enrolled = machines.filter(({ name }) => name !== undefined);
  const jobs = enrolled.filter(({ job }) => job).length;
  // Jobs that ended well would soon be all that the table shows.
  const listed = enrolled.filter(({ job, findings }) => !job?.finished || findings.some(({ accepted }) => !accepted));
  const open = machines.flatMap(({ id, name = id, findings }) =>
    findings.filter(({ accepted }) => !accepted).map(({ kind, message }) => `${printable(name)}: ${kind}. ${message}`),
  );
  const heading = [...HEADING, ...PLAIN_COUNTS.map((count) => count.toUpperCase())];
  const summary = [
    counted(enrolled.length - jobs, "machine"),
    ...(jobs > 0 ? [counted(jobs, "job")] : []),
    counted(open.length, "finding"),
  ].join(", ");
  return [
    ...(listed.length > 0 ? columns([heading, ...listed.map(rowOf)]) : []),
    ...listOf("Egress", "egress", report),
    ...listOf("Verdicts", "verdicts", report),
    "",
    ...notesOn(report, enrolled).map((note) => printable(`Note: ${note}`)),
    ...open,
    `${valid ? styled("green", "OK") : styled("red", "FAILED")}  ${summary}. Verified ${counted(read.receipts, "new receipt")}.`,
  ];
}
