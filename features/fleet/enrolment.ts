import { parse } from "node:path";
import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { didOf } from "../../receipt/public-key.ts";
import { readKey } from "../keys/index.ts";
import { openFindingsOf } from "./findings.ts";
import { enrol, newMachine } from "./machine.ts";
import { machineIdOf } from "./message.ts";
import { machineNamed, withReaderState } from "./reader-home.ts";

export async function enrolKeys(files: string[], givenName: string | undefined, areTeams = false): Promise<void> {
  if (givenName !== undefined && files.length > 1) throw new InputError("--name goes with one key.");
  const keys = files.map((file) => ({
    id: machineIdOf(didOf(readKey(file))),
    name: (givenName ?? parse(file).name).trim(),
  }));
  await withReaderState(async (state, machines) => {
    const ids = new Map([...machines.values()].map(({ id, name }) => [name, id]));
    // What came before now was passed over, so the next run goes back for it. A new key may vouch for any stranger.
    const unread = [...machines.values()].filter(
      ({ id, name, wasRemoved }) => name === undefined && (!wasRemoved || keys.some((key) => key.id === id)),
    );
    const first = unread.reduce((least, { firstMessage = least }) => Math.min(least, firstMessage), Infinity);
    const position = first <= (await state.position()).sequence ? { sequence: first - 1, time: "" } : undefined;
    const enrolled = keys.map(({ id, name }) => {
      if (name === "") throw new InputError("A machine's name is empty.");
      if ((ids.get(name) ?? id) !== id) {
        throw new InputError(`${name} is enrolled with another key. Give another --name, or remove it first.`);
      }
      const machine = machines.get(id) ?? newMachine(id);
      if (areTeams && machine.heardAt !== undefined) {
        throw new InputError(`${name} is a machine's key. Make a team's with \`receipts key create\`.`);
      }
      enrol(machine, name);
      if (areTeams) machine.isTeam = true;
      ids.set(name, id);
      return machine;
    });
    await state.save(enrolled, position);
  });
  await print(...keys.map(({ id, name }) => printable(`Enrolled ${name} as ${id}.`)));
}

export function acceptFindings(name: string, quietBefore: number): Promise<void> {
  return withReaderState(async (state, machines) => {
    const machine = machineNamed(machines, name);
    const open = openFindingsOf(machine, quietBefore);
    machine.accepted.push(...open.map(({ id }) => id));
    await state.save([machine]);
    await print(
      printable(`Accepted ${counted(open.length, "finding")} of ${name}.`),
      ...open.map(({ message }) => `  ${message}`),
    );
  });
}

export function removeMachine(name: string): Promise<void> {
  return withReaderState(async (state, machines) => {
    const { id, firstMessage, isTeam } = machineNamed(machines, name);
    await state.remove(id);
    // Enrolling it again has to find its messages.
    await state.save(
      firstMessage === undefined
        ? []
        : [{ ...newMachine(id), firstMessage, wasRemoved: true, accepted: ["not-enrolled"] }],
    );
    const vouched = [...machines.values()].filter(({ vouch }) => vouch?.team === id).length;
    const rest = isTeam
      ? `. It enrols nothing more. What it has enrolled stays: ${counted(vouched, "key")}.`
      : ", and all that was kept of it. Its messages are no longer read.";
    await print(printable(`Removed ${name}${rest}`));
  });
}
