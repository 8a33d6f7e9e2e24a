import { Refusal } from "../../common/errors.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { parseVouch } from "../../receipt/vouch.ts";

/** Puts a team's vouch into the chain. The daemon never sees the team's key. */
export function vouching({ chain, pipeline }: Pick<Daemon, "chain" | "pipeline">): Feature {
  return {
    commands: {
      async vouch({ id, peer, payload }) {
        const { vouch } = parsePayload(payload);
        if (typeof vouch !== "string" || parseVouch(vouch)?.key !== chain.tip.issuerId) {
          throw new Refusal("failed", "This vouch is for another chain. Ask for one for what `key show` prints here.");
        }
        const [recorded] = await pipeline.record(ownEvent("vouch", { facts: { vouch } }), { id, peer });
        return recorded && { sequence: sequenceOf(recorded.receipt) };
      },
    },
  };
}
