import { counted, printable, styled } from "../../common/terminal.ts";
import type { Verification } from "../../receipt/verifier.ts";
import { whatHolds, whoSigned } from "../../receipt/what-holds.ts";

/** A verification in words. */
export function describeVerification(result: Verification): string[] {
  const { flaw, gaps, recovered, erased, uncleanStops, notes, notChecked } = result;
  const heading = flaw
    ? `${styled("red", flaw.code === "empty" ? "EMPTY" : "FAILED")}  ${printable(flaw.message)}`
    : `${styled("green", "OK")}  ${printable(whatHolds(result))}`;
  const lines = [
    gaps > 0 && `${counted(gaps, "gap")}, of which ${recovered} recovered. See \`receipts list --event gap\`.`,
    uncleanStops > 0 && `${counted(uncleanStops, "unclean stop")} of the daemon.`,
    erased > 0 && `The details of ${counted(erased, "receipt")} were erased by \`forget\`.`,
    ...(flaw ? [] : whoSigned(result)),
    ...notes.map((note) => `Note: ${note}`),
    notChecked.length > 0 && "Not checked:",
    ...notChecked.map((item) => `  - ${item}`),
  ];
  return [heading, ...lines.filter((line) => typeof line === "string").map(printable)];
}
