// What both sieves need of a receipt's stored text.
import { actionsWithoutReceipt } from "../../hosts/recorded.ts";
import type { Details } from "../../receipt/types.ts";
import type { Call } from "../../store/views/fold.ts";
import type { ReceiptText } from "../../store/views/receipt-texts.ts";

export const escapedForPattern = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

function parsed(text: string): Partial<Details> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    // They were erased, or else edited, which is for `verify` to tell.
    return {};
  }
}

/** As much of a call as one receipt's details tell. */
export function keptIn({
  details: text,
  kinds,
  name,
}: ReceiptText): Pick<Call, "actions" | "context" | "cwd" | "error" | "found" | "input"> {
  const details = parsed(text);
  const { context, cwd, error, input, workspace: found } = details;
  return { actions: actionsWithoutReceipt(details, kinds === "shell", name), context, cwd, error, found, input };
}
