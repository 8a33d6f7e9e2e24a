import { parse } from "node:path";
import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { didOf } from "../../receipt/public-key.ts";
import { readKey } from "../keys/public-key.ts";
import { findingsOf } from "./findings.ts";
import { machineNamed, withLedger } from "./ledger.ts";
import { enrol, newMachine } from "./machine.ts";
import { machineIdOf } from "./message.ts";

export async function enrolKeys(files: string[], givenName: string | undefined): Promise<void> {
  if (givenName !== undefined && files.length > 1) throw new InputError("--name goes with one key.");
  const keys = files.map((file) => ({
    id: machineIdOf(didOf(readKey(file))),
    name: (givenName ?? parse(file).name).trim(),
  }));
  await withLedger(async (ledger, machines) => {
    const ids = new Map([...machines.values()].map(({ id, name }) => [name, id]));
    let place = await ledger.place();
    const enrolled = keys.map(({ id, name }) => {
      if (name === "") throw new InputError("A machine's name is empty.");
      if ((ids.get(name) ?? id) !== id) {
        throw new InputError(`${name} is enrolled with another key. Give another --name, or remove it first.`);
      }
      const machine = machines.get(id) ?? newMachine(id);
      // What it sent before now was passed over, so the next run goes back for it.
      const unread = machine.name === undefined ? machine.firstMessage : undefined;
      if (unread !== undefined && unread <= place.sequence) place = { sequence: unread - 1, time: "" };
      enrol(machine, name);
      ids.set(name, id);
      return machine;
    });
    await ledger.save(enrolled, place);
  });
  await print(...keys.map(({ id, name }) => printable(`Enrolled ${name} as ${id}.`)));
}

export function acceptFindings(name: string, quietBefore: number): Promise<void> {
  return withLedger(async (ledger, machines) => {
    const machine = machineNamed(machines, name);
    const open = findingsOf(machine, quietBefore).filter(({ mark }) => !machine.accepted.includes(mark));
    machine.accepted.push(...open.map(({ mark }) => mark));
    await ledger.save([machine]);
    await print(
      printable(`Accepted ${counted(open.length, "finding")} of ${name}.`),
      ...open.map(({ message }) => `  ${message}`),
    );
  });
}

export function removeMachine(name: string): Promise<void> {
  return withLedger(async (ledger, machines) => {
    const { id, firstMessage } = machineNamed(machines, name);
    await ledger.remove(id);
    // Enrolling it again has to find its messages.
    await ledger.save(
      firstMessage === undefined ? [] : [{ ...newMachine(id), firstMessage, accepted: ["not-enrolled"] }],
    );
    await print(printable(`Removed ${name}, and all that was counted for it. Its messages are no longer read.`));
  });
}
