import { Refusal } from "../../common/errors.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { durableTip } from "../../daemon/chain/durable-tip.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { parsePayload, requiredName } from "../../hosts/payload.ts";
import { signStatement } from "../../receipt/statement.ts";
import { countSession } from "../../store/queries/bundles.ts";

export type SignedCount = { size: number; checkpoint: string; statement: string };

/** Signs how many receipts a session has, which lets a stranger see that none was left out of a bundle. */
export function statements({ catchUp, chain, store }: Pick<Daemon, "catchUp" | "chain" | "store">): Feature {
  const oneAtATime = new SerialQueue();

  async function signCount(session: string): Promise<SignedCount> {
    await catchUp();
    const { chainId, signer, size, root, checkpoint } = await durableTip(chain);
    const count = await countSession(store, session, size);
    if (count.root !== root || !count.isWhole) {
      const finding = "The store was edited or damaged since this session began, so its count can't be signed";
      throw new Refusal("failed", `${finding}. Run \`receipts verify --full\`.`);
    }
    if (count.receipts === 0) throw new Refusal("failed", "No session has this id. See `receipts list`.");
    const statement = signStatement("session", { root, session, receipts: count.receipts }, chainId, signer);
    return { size, checkpoint, statement };
  }

  return {
    requests: {
      statement: ({ payload }) => oneAtATime.run(() => signCount(requiredName(parsePayload(payload), "session"))),
    },
  };
}
