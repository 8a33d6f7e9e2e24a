import { InputError } from "../../common/errors.ts";
import { counted, print } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { openFindingsOf } from "./findings.ts";
import { isFinished } from "./machine.ts";
import { withReaderState } from "./reader-home.ts";

/** Drops what the reader keeps of receipts from before a time. Each chain's tip and every finding stay. */
export function trim(before: number): Promise<void> {
  if (before > Date.now())
    throw new InputError("--before is in the future. Write an age, such as 90d, or a past date.");
  return withReaderState(async (state, machines) => {
    let [receipts, jobs] = [0, 0];
    for (const machine of machines.values()) {
      const { id, heardAt = before } = machine;
      const removed = await state.store.remove(id, before);
      receipts += removed.receipts;
      if (isFinished(machine) && heardAt < before && openFindingsOf(machine, before).length === 0) {
        await state.remove(id);
        jobs += 1;
      } else if (removed.receipts > 0) {
        const { sequence = 0, time = 0 } = machine.trimmed ?? {};
        machine.trimmed = { sequence: Math.max(sequence, removed.sequence), time: Math.max(time, removed.time) };
        await state.removeHashes(id, machine.trimmed.sequence);
        await state.save([machine]);
      }
    }
    await state.removeCounts(before);
    await state.shrink();
    const when = localTime(new Date(before).toISOString());
    await print(`Dropped ${counted(receipts, "receipt")} and ${counted(jobs, "finished job")} from before ${when}.`);
  });
}
