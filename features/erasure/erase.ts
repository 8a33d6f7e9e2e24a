import { log } from "../../common/log.ts";
import type { Origin } from "../../daemon/chain/draft.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon } from "../../daemon/feature.ts";
import { LAYERS } from "../../receipt/layers.ts";
import { rangesOf } from "../../receipt/ranges.ts";
import { counted } from "../../receipt/text.ts";
import type { Range } from "../../receipt/types.ts";
import { editedAmong } from "../../store/queries/erasure.ts";

/** `forget` erases details and content, and `expire` content alone. */
export type Erasure = "forget" | "expire";

/**
 * The one way to erase anything, in the commit of the receipt that accounts for it. Erasing would also remove the only
 * sign that some of it had been edited, so the receipt names those. Returns their sequences.
 */
export async function erase(
  { pipeline, store }: Pick<Daemon, "pipeline" | "store">,
  erasure: Erasure,
  ranges: Range[],
  origin: Origin = {},
): Promise<number[]> {
  const edited = await editedAmong(store, ranges, erasure === "forget" ? LAYERS : ["content"]);
  const tampered = edited.length > 0 ? rangesOf(edited) : undefined;
  const [facts, effects] =
    erasure === "forget" ? [{ erased: ranges }, { erase: ranges }] : [{ expired: ranges }, { expire: ranges }];
  await pipeline.record(ownEvent(erasure, { facts: { ...facts, tampered } }), origin, effects);
  if (tampered)
    log(`What was erased of ${counted(edited.length, "receipt")} had been edited. See \`receipts verify\`.`);
  return edited;
}
