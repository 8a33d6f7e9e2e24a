import { log } from "../../common/log.ts";
import type { Origin } from "../../daemon/chain/draft.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon } from "../../daemon/feature.ts";
import { rangesOf } from "../../receipt/ranges.ts";
import { counted } from "../../receipt/text.ts";
import type { Range } from "../../receipt/types.ts";
import { sequencesWithEditedDetails } from "../../store/queries/erasure.ts";

/**
 * The one way to erase details, in the commit of the `forget` receipt that accounts for them. Erasing would also remove
 * the only sign that some had been edited, so the receipt names those. Returns their sequences.
 */
export async function eraseDetails(
  { pipeline, store }: Pick<Daemon, "pipeline" | "store">,
  erased: Range[],
  origin: Origin = {},
): Promise<number[]> {
  const edited = await sequencesWithEditedDetails(store, erased);
  const tampered = edited.length > 0 ? rangesOf(edited) : undefined;
  await pipeline.record(ownEvent("forget", { facts: { erased, tampered } }), origin, { erase: erased });
  if (tampered)
    log(`The erased details of ${counted(edited.length, "receipt")} had been edited. See \`receipts verify\`.`);
  return edited;
}
