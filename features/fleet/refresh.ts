import { InputError } from "../../common/errors.ts";
import { counted, Progress } from "../../common/terminal.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { printable } from "../../receipt/text.ts";
import { updateIndex } from "../search/index.ts";
import type { Machine } from "./machine.ts";
import { Reader } from "./reader.ts";
import { readerSettings } from "./reader-home.ts";
import type { ReaderState } from "./sql/reader-state.ts";
import { FleetStream } from "./stream.ts";

/** What one run took from the stream. */
export interface ReadSummary {
  messages: number;
  receipts: number;
  startedOver: boolean;
}

async function readStream(stream: FleetStream, state: ReaderState, reader: Reader): Promise<ReadSummary> {
  const progress = new Progress();
  const read: ReadSummary = { messages: 0, receipts: 0, startedOver: !(await stream.stillHas(await state.position())) };
  if (read.startedOver) await state.rewind(reader.machines);
  try {
    do {
      for await (const message of stream.messagesAfter((await state.position()).sequence)) {
        read.receipts += (await reader.take(message)).length;
        read.messages += 1;
        progress.show(`Verifying: ${counted(read.receipts, "new receipt")}`);
      }
    } while (await reader.endPass());
    await updateIndex(state.store.database);
    await state.save([]);
  } finally {
    progress.clear();
  }
  return read;
}

/** Verifies what is new in the stream, and adds it to the state. */
export function refresh(state: ReaderState, machines: Map<string, Machine>): Promise<ReadSummary> {
  return FleetStream.with(readerSettings(), (stream) => readStream(stream, state, new Reader(state, machines)));
}

/** For a question that what was read earlier can still answer. The command then fails, since that may not be all. */
export async function refreshOrWarn(state: ReaderState, machines: Map<string, Machine>): Promise<void> {
  try {
    await refresh(state, machines);
  } catch (error) {
    if (error instanceof InputError) throw error;
    await state.discardUnsaved();
    process.stderr.write(`receipts: Only what was read earlier is shown. ${printable(messageOf(error))}\n`);
    process.exitCode = 1;
  }
}
