import { counted } from "../../../receipt/text.ts";
import type { Verification } from "../../../receipt/verifier.ts";
import { whatHolds, whoSigned } from "../../../receipt/what-holds.ts";

export interface Verdict {
  state: "waiting" | "working" | "valid" | "unconfirmed" | "invalid" | "unreadable";
  lines: string[];
  notChecked?: string[];
}

export const HEADINGS: Record<Verdict["state"], string> = {
  waiting: "Nothing is verified yet",
  working: "Verifying…",
  valid: "Verified",
  unconfirmed: "Intact, but the signer is unconfirmed",
  invalid: "Failed",
  unreadable: "Not verified",
};

export function verdictOn(result: Verification): Verdict {
  const { flaw, signer, gaps, recovered, erased, uncleanStops, notes, notChecked } = result;
  if (flaw) {
    const state = flaw.code === "unreadable" || flaw.code === "signer" ? "unreadable" : "invalid";
    return { state, lines: [flaw.message] };
  }
  const lines = [
    whatHolds(result),
    gaps > 0 && `${counted(gaps, "event")} went unrecorded, of which ${recovered} were recovered.`,
    uncleanStops > 0 && `${counted(uncleanStops, "unclean stop")} of the daemon.`,
    erased > 0 && `The details of ${counted(erased, "receipt")} were erased.`,
    ...whoSigned(result),
    ...notes,
  ];
  const state = signer?.confirmed ? "valid" : "unconfirmed";
  return { state, lines: lines.filter((line) => typeof line === "string"), notChecked };
}
