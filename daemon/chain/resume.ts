// Where the chain goes on from: signed state only, never the rows, which would sign over an edit.
import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { readIfPresent } from "../../common/files.ts";
import { renameDurably } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { type Checkpoint, isCheckpointSignedBy, parseCheckpoint } from "../../receipt/checkpoint.ts";
import { digestOf, signedText } from "../../receipt/digest.ts";
import { didOf, type Signer } from "../../receipt/public-key.ts";
import type { Receipt } from "../../receipt/types.ts";
import type { Extent } from "../../store/entries.ts";
import { treeOf } from "../../store/head.ts";
import type { Tip } from "./chain.ts";
import { createSigner, loadSigner } from "./keys.ts";

export interface Resumed {
  tip: Tip;
  /** Absent in a new chain. */
  last?: Receipt;
  /** What a `break` receipt has to say before anything else is recorded. */
  damage?: "rolled-back" | "rows-past-checkpoint";
}

function refuse(paths: Paths, finding: string): Error {
  return new Error(
    `The store in ${paths.home} can't be continued: ${finding}. It is left as it is. Restore the whole folder from a ` +
      "backup, or move it aside and run `receipts setup` to start a new chain.",
  );
}

/** A chain's first key waits as the next key until its first commit. So a signing key with no chain means a lost chain. */
async function begin(paths: Paths, extent: Extent): Promise<Resumed> {
  if (extent.last > 0) throw refuse(paths, "it has receipts but no checkpoint");
  if (existsSync(paths.signingKey) || existsSync(paths.checkpoint)) throw refuse(paths, "its receipts are gone");
  const signer = await createSigner(paths.nextSigningKey);
  const chainId = `tool-receipts/${randomUUID()}`;
  return { tip: { chainId, issuerId: didOf(signer.publicKey), signer, size: 0, frontier: [], previousHash: null } };
}

/** Finishes or abandons a handover that a crash interrupted: the key in force is the one that signed the checkpoint. */
async function keyInForce(paths: Paths, checkpoint: Checkpoint): Promise<Signer> {
  const next = loadSigner(paths.nextSigningKey);
  if (next && isCheckpointSignedBy(checkpoint, next.publicKey)) {
    await renameDurably(paths.nextSigningKey, paths.signingKey);
    return next;
  }
  const current = loadSigner(paths.signingKey);
  if (!current) throw refuse(paths, `its key, ${paths.signingKey}, is missing`);
  if (!isCheckpointSignedBy(checkpoint, current.publicKey)) throw refuse(paths, "its key did not sign its checkpoint");
  rmSync(paths.nextSigningKey, { force: true });
  return current;
}

function damageOf(paths: Paths, checkpoint: Checkpoint, extent: Extent): Resumed["damage"] {
  const beside = parseCheckpoint(readIfPresent(paths.checkpoint) ?? "");
  if (beside && beside.size >= checkpoint.size && beside.root !== checkpoint.root) return "rolled-back";
  return extent.last > checkpoint.size ? "rows-past-checkpoint" : undefined;
}

export async function resume(paths: Paths, extent: Extent): Promise<Resumed> {
  const { head } = extent;
  if (!head) return begin(paths, extent);

  const checkpoint = parseCheckpoint(head.checkpoint);
  const tree = checkpoint && treeOf(head, checkpoint);
  if (!checkpoint || !tree) throw refuse(paths, "its tree state does not match its checkpoint");
  const signer = await keyInForce(paths, checkpoint);
  const last: Receipt = JSON.parse(head.last);
  const tip: Tip = {
    chainId: checkpoint.origin,
    issuerId: last.issuer.id,
    signer,
    size: tree.size,
    frontier: tree.frontier,
    previousHash: digestOf(signedText(last)),
  };
  return { tip, last, damage: damageOf(paths, checkpoint, extent) };
}
