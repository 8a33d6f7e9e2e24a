import { renameDurably } from "../../common/replace-file.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { createSigner } from "../../daemon/chain/keys.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { didOf } from "../../receipt/public-key.ts";
import { rotationBetween } from "../../receipt/rotation.ts";
import { sequenceOf } from "../../receipt/types.ts";

export type Rotated = { sequence: number; key: string };

/**
 * The new key is on disk before the receipt that names it, and replaces the old one only after that
 * receipt is durable. So after a crash at any step, one of the two files holds the key in force.
 */
export function rotation({ chain, paths, pipeline }: Pick<Daemon, "chain" | "paths" | "pipeline">): Feature {
  const oneAtATime = new SerialQueue();
  let isPromotionDue = false;
  const promote = async (): Promise<void> => {
    if (isPromotionDue) await renameDurably(paths.nextSigningKey, paths.signingKey);
    isPromotionDue = false;
  };
  return {
    commands: {
      rotate: ({ id, peer }) =>
        oneAtATime.run(async () => {
          // If the last promotion failed, the next key's file is the only copy of the key in force.
          await promote();
          const next = await createSigner(paths.nextSigningKey);
          const keyRotation = rotationBetween(chain.tip.signer.publicKey, next.publicKey);
          const event = ownEvent("key-rotation", { keyRotation });
          const [recorded] = await pipeline.record(event, { id, peer }, { handOverTo: next });
          isPromotionDue = true;
          await promote();
          return recorded && ({ sequence: sequenceOf(recorded.receipt), key: didOf(next.publicKey) } satisfies Rotated);
        }),
    },
  };
}
