import type { ChainCheck } from "../features/verify/index.ts";
import type { Risk } from "../receipt/taxonomy.ts";
import type { Content, Entry } from "../receipt/types.ts";
import type { Call } from "../store/views/fold.ts";
import type { CallRow } from "./call-row.ts";

export interface ReceiptView extends Entry {
  /** The call that it belongs to, in words and with its details. */
  call: Call & CallRow;
  content?: Content;
  risk?: Risk;
  /** What the next receipt links to. */
  hash: string;
  /** Of its call's receipts against the signed checkpoint. A file of evidence was verified as a whole. */
  check?: ChainCheck;
  /** The RFC 6962 path from this receipt to the root of that signed checkpoint. Only where the check passed. */
  inclusion?: { leaf: string; path: string[]; checkpoint: string };
}
