import { callOnce } from "../../emitter-sdk/connection.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { consistencyProof } from "../../store/queries/bundles.ts";
import { cosignedCheckpoints } from "./cosigned.ts";

/** For before a bundle's count is signed. The daemon gives up on a witness within seconds. */
export async function catchUpWitnesses(paths: Paths): Promise<void> {
  await callOnce(paths.emitSocket, "catch-up-witnesses");
}

/** The cosigned checkpoints that the first `size` receipts extend, each with the proof of that. */
export async function witnessedFor(
  database: Database,
  cosigned: ReturnType<typeof cosignedCheckpoints>,
  size: number,
): Promise<{ checkpoint: string; consistency: string[] }[]> {
  const witnessed = [];
  for (const { text, checkpoint } of cosigned) {
    const consistency = checkpoint.size <= size ? await consistencyProof(database, checkpoint.size, size) : [];
    witnessed.push({ checkpoint: text, consistency });
  }
  return witnessed;
}
