// Machines and jobs that an enrolled team's key vouches for need no enrolling of their own.
import { parseVouch, type Vouch } from "../../receipt/vouch.ts";
import { enrol, type Machine } from "./machine.ts";
import { machineIdOf } from "./message.ts";

/** As a receipt spells it. The statement has its own signature, so the receipt around it need not be checked first. */
const VOUCH_MEMBER = /"vouch":("tool-receipts vouch [^"\\]*(?:\\.[^"\\]*)*")/;
const MAX_LINE_LENGTH = 64 * 1024;

function vouchIn(line: string): Vouch | undefined {
  try {
    return line.length > MAX_LINE_LENGTH ? undefined : parseVouch(JSON.parse(VOUCH_MEMBER.exec(line)?.[1] ?? "null"));
  } catch {
    return undefined;
  }
}

/** A key that has signed a chain is a machine's, where an agent may have read it. It can't vouch. */
function canVouch({ name, heardAt, vouch }: Machine): boolean {
  return name !== undefined && heardAt === undefined && vouch === undefined;
}

/** Enrols the machine if one of the lines has a team's vouch for it. Returns that team. */
export function enrolIfVouchedFor(
  machine: Machine,
  lines: string[],
  machines: Map<string, Machine>,
): Machine | undefined {
  for (const vouch of lines.map(vouchIn)) {
    const team = vouch && machineIdOf(vouch.key) === machine.id ? machines.get(machineIdOf(vouch.by)) : undefined;
    if (!vouch || !team || !canVouch(team)) continue;
    const isTaken = [...machines.values()].some(({ name }) => name === vouch.name);
    enrol(machine, isTaken ? `${vouch.name}~${machine.id.slice(-6)}` : vouch.name);
    machine.vouch = { team: team.id, commit: vouch.commit || undefined };
    if (vouch.job) machine.job = {};
    team.isTeam = true;
    return team;
  }
  return undefined;
}
