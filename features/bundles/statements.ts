import { Refusal } from "../../common/errors.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { durableTip } from "../../daemon/chain/durable-tip.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { parsePayload, requiredName } from "../../hosts/payload.ts";
import { MAX_NOTE_LENGTH, signStatement } from "../../receipt/statement.ts";
import { countSessions } from "../../store/queries/bundles.ts";

export type SignedCount = { size: number; checkpoint: string; statement: string };

/** `session` is one id, or a list of them. */
function sessionsIn(payload: Parameters<typeof parsePayload>[0]): string[] {
  return [parsePayload(payload).session].flat().map((session = null) => requiredName({ session }, "session"));
}

/** Signs how many receipts each session has, which lets a stranger see that none was left out of a bundle. */
export function statements({ catchUp, chain, store }: Pick<Daemon, "catchUp" | "chain" | "store">): Feature {
  const oneAtATime = new SerialQueue();

  async function signCount(sessions: string[]): Promise<SignedCount> {
    await catchUp();
    const { chainId, signer, size, root, checkpoint } = await durableTip(chain);
    const { counts, ...found } = await countSessions(store, sessions, size);
    if (found.root !== root || !found.isWhole) {
      const finding = "The store was edited or damaged since this session began, so its count can't be signed";
      throw new Refusal("failed", `${finding}. Run \`receipts verify --full\`.`);
    }
    const [first] = counts;
    if (!first || counts.some(({ receipts }) => receipts === 0))
      throw new Refusal("failed", "No session has this id. See `receipts list`.");
    const statement =
      counts.length === 1
        ? signStatement("session", { root, ...first }, chainId, signer)
        : signStatement("sessions", { root, sessions: counts }, chainId, signer);
    if (statement.length > MAX_NOTE_LENGTH)
      throw new Refusal("too-large", `${counts.length} sessions are too many for one bundle. Choose fewer commits.`);
    return { size, checkpoint, statement };
  }

  return {
    requests: {
      statement: ({ payload }) => oneAtATime.run(() => signCount(sessionsIn(payload))),
    },
  };
}
