import { InputError } from "../../common/errors.ts";
import { counted, jsonLine, print, printable } from "../../common/terminal.ts";
import { FLEET } from "./limits.ts";
import { enrol, newMachine } from "./machine.ts";
import { Reader } from "./reader.ts";
import { machineNamed, readerSettings, withReaderState } from "./reader-home.ts";
import { refresh } from "./refresh.ts";
import { reportOf } from "./report.ts";
import { describeReport } from "./report-words.ts";
import { ReaderState } from "./sql/reader-state.ts";
import { FleetStream } from "./stream.ts";

export interface AuditOptions {
  since?: number;
  until?: number;
  quietAfter: number;
  json?: boolean;
}

export async function createStream(replicas: number, keepDays: number | undefined): Promise<void> {
  await FleetStream.with(readerSettings(), (stream) => stream.create(replicas, keepDays));
  const kept = keepDays === undefined ? "for ever" : `for ${counted(keepDays, "day")}`;
  await print(
    `The stream ${FLEET.stream} is ready, and keeps receipts ${kept}. Next: \`receipts fleet enrol KEY.pem\`.`,
  );
}

export function audit({ since, until, quietAfter, json }: AuditOptions): Promise<void> {
  return withReaderState(async (state, machines) => {
    const read = await refresh(state, machines);
    const report = reportOf([...machines.values()], await state.countsIn(since, until), read, quietAfter);
    if (!report.valid) process.exitCode = 1;
    await print(json ? jsonLine(report) : describeReport(report).join("\n"));
  });
}

/** Verifies a machine's messages afresh, so that it prints nothing on the word of the saved state. */
export async function exportMachine(name: string, withDetails: boolean): Promise<void> {
  const settings = readerSettings();
  const known = await withReaderState(async (_, machines) => machineNamed(machines, name));
  if (known.name === undefined) throw new InputError(`${name} is not enrolled.`);
  const machine = newMachine(known.id);
  enrol(machine, known.name);
  const scratch = await ReaderState.open();
  const reader = new Reader(scratch, new Map([[machine.id, machine]]), { fillsStore: false });
  await FleetStream.with(settings, async (stream) => {
    for await (const message of stream.messagesAfter(0, FLEET.subjectPrefix + machine.id)) {
      const lines = (await reader.take(message)).map(({ body, details }) =>
        withDetails && details ? `{"receipt":${body},"details":${details}}` : body,
      );
      await print(...(process.stdout.isTTY ? lines.map(printable) : lines));
    }
  }).finally(() => scratch.close());
}
