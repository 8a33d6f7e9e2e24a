// Whether the chain holds, for a view: as much as is quick, and exactly what that was.
import type { Paths } from "../../emitter-sdk/paths.ts";
import { counted } from "../../receipt/text.ts";
import type { Verification } from "../../receipt/verifier.ts";
import type { Scope } from "../../store/views/scope.ts";
import { auditAndCount, auditHome, type HomeAuditOptions } from "./home.ts";

export interface ChainCheck {
  valid: boolean;
  flaw?: Verification["flaw"];
  /** In the chain; up to the flaw, if there is one. */
  receipts: number;
  /** How many of them were read and checked. */
  checked: number;
  /** Whether each one's own signature and link was checked too, as `verify --full` does. */
  full: boolean;
  notes: string[];
  not_checked: string[];
}

function checkOf(
  { valid, flaw, receipts, notes, notChecked }: Verification,
  checked: number,
  full: boolean,
): ChainCheck {
  return { valid, flaw, receipts, checked, full, notes, not_checked: notChecked };
}

export async function checkInFull(paths: Paths, onProgress?: HomeAuditOptions["onProgress"]): Promise<ChainCheck> {
  const verification = await auditHome(paths, { full: true, onProgress });
  return checkOf(verification, verification.receipts, true);
}

/** Checks the receipts of a scope, with their details and facts, against the signed checkpoint of the whole chain. */
export async function checkScope(
  paths: Paths,
  scope: Scope,
  onProgress?: HomeAuditOptions["onProgress"],
): Promise<ChainCheck> {
  const { verification, checked } = await auditAndCount(paths, { scope, onProgress });
  const rest = verification.receipts - checked;
  if (verification.valid) {
    const hidden = "so whether an edit of the store hides one of them from this view";
    verification.notChecked.unshift(
      ...(rest > 0 ? [`The other ${counted(rest, "receipt")}, and ${hidden}.`] : []),
      "That SQLite's indexes agree with their tables.",
    );
  }
  return checkOf(verification, checked, false);
}
