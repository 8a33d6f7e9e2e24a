import { riskOf } from "../features/commands/index.ts";
import { parseCheckpoint } from "../receipt/checkpoint.ts";
import { digestOf, signedText } from "../receipt/digest.ts";
import { leafHash } from "../receipt/merkle.ts";
import { entryAt, extentOf } from "../store/entries.ts";
import { provedRows } from "../store/queries/bundles.ts";
import { callsAt, contentAt } from "../store/views/calls.ts";
import { rowOf } from "./call-row.ts";
import type { ReceiptView } from "./receipt-view.ts";
import { type Context, HttpError } from "./source.ts";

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
      content: check?.valid === false ? undefined : (await contentAt(database, [sequence])).get(sequence),
      risk: riskOf(call, entry.receipt.credentialSubject.action.risk_level),
    };
    if (!check?.valid) return view;
    const checkpoint = (await extentOf(database)).head?.checkpoint ?? "";
    for await (const [row] of provedRows(database, [sequence], parseCheckpoint(checkpoint)?.size ?? 0)) {
      view.inclusion = row && { leaf: leafHash(row.body), path: row.inclusion, checkpoint };
    }
    return view;
  });
}
