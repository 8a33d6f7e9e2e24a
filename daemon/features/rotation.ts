import { didOf } from "../../receipt/public-key.ts";
import { rotationBetween } from "../../receipt/rotation.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { createSigner } from "../chain/keys.ts";
import type { Daemon, Feature } from "../feature.ts";
import { renameDurably } from "../files.ts";
import { Lane } from "../lane.ts";
import { ownEvent } from "../own-event.ts";

export type Rotated = { sequence: number; key: string };

/**
 * The new key is on disk before the receipt that names it, and replaces the old one only after that
 * receipt is durable. So after a crash at any step, one of the two files holds the key in force.
 */
export function rotation({ chain, paths, pipeline }: Daemon): Feature {
  const oneAtATime = new Lane();
  let isPromotionDue = false;
  const promote = (): void => {
    if (isPromotionDue) renameDurably(paths.nextSigningKey, paths.signingKey);
    isPromotionDue = false;
  };
  return {
    commands: {
      rotate: ({ id, peer }) =>
        oneAtATime.run(async () => {
          // If the last promotion failed, the next key's file is the only copy of the key in force.
          promote();
          const next = createSigner(paths.nextSigningKey);
          const keyRotation = rotationBetween(chain.tip.signer.publicKey, next.publicKey);
          const event = ownEvent("key-rotation", { keyRotation });
          const [recorded] = await pipeline.record(event, { id, peer }, { handOverTo: next });
          isPromotionDue = true;
          promote();
          return recorded && ({ sequence: sequenceOf(recorded.receipt), key: didOf(next.publicKey) } satisfies Rotated);
        }),
    },
  };
}
