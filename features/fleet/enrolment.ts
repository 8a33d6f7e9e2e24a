import { parse } from "node:path";
import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { didOf } from "../../receipt/public-key.ts";
import { readKey } from "../keys/public-key.ts";
import { findingsOf } from "./findings.ts";
import { enrol, newMachine } from "./machine.ts";
import { machineIdOf } from "./message.ts";
import { machineNamed, withReaderState } from "./reader-home.ts";

export async function enrolKeys(files: string[], givenName: string | undefined): Promise<void> {
  if (givenName !== undefined && files.length > 1) throw new InputError("--name goes with one key.");
  const keys = files.map((file) => ({
    id: machineIdOf(didOf(readKey(file))),
    name: (givenName ?? parse(file).name).trim(),
  }));
  await withReaderState(async (state, machines) => {
    const ids = new Map([...machines.values()].map(({ id, name }) => [name, id]));
    let position = await state.position();
    const enrolled = keys.map(({ id, name }) => {
      if (name === "") throw new InputError("A machine's name is empty.");
      if ((ids.get(name) ?? id) !== id) {
        throw new InputError(`${name} is enrolled with another key. Give another --name, or remove it first.`);
      }
      const machine = machines.get(id) ?? newMachine(id);
      // What it sent before now was passed over, so the next run goes back for it.
      const unread = machine.name === undefined ? machine.firstMessage : undefined;
      if (unread !== undefined && unread <= position.sequence) position = { sequence: unread - 1, time: "" };
      enrol(machine, name);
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
    const open = findingsOf(machine, quietBefore).filter(({ id }) => !machine.accepted.includes(id));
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
    const { id, firstMessage } = machineNamed(machines, name);
    await state.remove(id);
    // Enrolling it again has to find its messages.
    await state.save(
      firstMessage === undefined ? [] : [{ ...newMachine(id), firstMessage, accepted: ["not-enrolled"] }],
    );
    await print(printable(`Removed ${name}, and all that was counted for it. Its messages are no longer read.`));
  });
}
