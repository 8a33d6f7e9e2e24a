import { InputError } from "../../common/errors.ts";
import { counted, jsonLine, Progress, print, printable } from "../../common/terminal.ts";
import { FLEET } from "./limits.ts";
import { enrol, newMachine } from "./machine.ts";
import { Reader } from "./reader.ts";
import { machineNamed, readerSettings, withReaderState } from "./reader-home.ts";
import { describeReport, type ReadSummary, reportOf } from "./report.ts";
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

async function readNewMessages(stream: FleetStream, state: ReaderState, reader: Reader): Promise<ReadSummary> {
  const progress = new Progress();
  const position = await state.position();
  const read: ReadSummary = { messages: 0, receipts: 0, startedOver: !(await stream.stillHas(position)) };
  if (read.startedOver) reader.startOver();
  try {
    for await (const message of stream.messagesAfter(read.startedOver ? 0 : position.sequence)) {
      read.receipts += (await reader.take(message)).length;
      read.messages += 1;
      progress.show(`Verifying: ${counted(read.receipts, "new receipt")}`);
    }
  } finally {
    progress.clear();
  }
  await reader.save();
  return read;
}

export function audit({ since, until, quietAfter, json }: AuditOptions): Promise<void> {
  const settings = readerSettings();
  return withReaderState(async (state, machines) => {
    const read = await FleetStream.with(settings, (stream) =>
      readNewMessages(stream, state, new Reader(state, machines)),
    );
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
  const reader = new Reader(scratch, new Map([[machine.id, machine]]));
  await FleetStream.with(settings, async (stream) => {
    for await (const message of stream.messagesAfter(0, FLEET.subjectPrefix + machine.id)) {
      const lines = (await reader.take(message)).map(({ body, details }) =>
        withDetails && details ? `{"receipt":${body},"details":${details}}` : body,
      );
      await print(...(process.stdout.isTTY ? lines.map(printable) : lines));
    }
  }).finally(() => scratch.close());
}
