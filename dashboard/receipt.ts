import type { ChainCheck } from "../features/verify/index.ts";
import { parseCheckpoint } from "../receipt/checkpoint.ts";
import { digestOf, signedText } from "../receipt/digest.ts";
import { leafHash } from "../receipt/merkle.ts";
import type { Entry } from "../receipt/types.ts";
import { entryAt, extentOf } from "../store/entries.ts";
import { provedRows } from "../store/queries/bundles.ts";
import { callsAt } from "../store/views/calls.ts";
import type { Call } from "../store/views/fold.ts";
import { type CallRow, rowOf } from "./call-row.ts";
import { type Context, HttpError } from "./source.ts";

export interface ReceiptView extends Entry {
  /** The call that it belongs to, in words and with its details. */
  call: Call & CallRow;
  /** What the next receipt links to. */
  hash: string;
  /** Of its call's receipts against the signed checkpoint. A file of evidence was verified as a whole. */
  check?: ChainCheck;
  /** The RFC 6962 path from this receipt to the root of that signed checkpoint. Only where the check passed. */
  inclusion?: { leaf: string; path: string[]; checkpoint: string };
}

export function receiptAt({ source }: Context, sequence: number): Promise<ReceiptView> {
  return source.read(async (database) => {
    const [entry, [call]] = [await entryAt(database, sequence), await callsAt(database, [sequence])];
    if (!entry || !call) throw new HttpError(404, `There is no receipt ${sequence}.`);
    const check = await source.check(call.sequences);
    const view: ReceiptView = {
      ...entry,
      call: { ...call, ...rowOf(call) },
      hash: digestOf(signedText(entry.receipt)),
      check,
    };
    if (!check?.valid) return view;
    const checkpoint = (await extentOf(database)).head?.checkpoint ?? "";
    for await (const [row] of provedRows(database, [sequence], parseCheckpoint(checkpoint)?.size ?? 0)) {
      view.inclusion = row && { leaf: leafHash(row.body), path: row.inclusion, checkpoint };
    }
    return view;
  });
}
