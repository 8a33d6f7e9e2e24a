import { counted, withCommas } from "../../receipt/text.ts";
import type { ChainCheck } from "./chain-check.ts";

const MATCH = "match the signed checkpoint, as do their details and index rows";

/** For every view, so that none claims more than was checked. */
export function describeCheck({ valid, receipts, checked, full }: ChainCheck): { headline: string; extent: string } {
  if (!valid) {
    return {
      headline: "The chain does not hold",
      extent: "Trust nothing else here until you have run `receipts verify --full`.",
    };
  }
  const all = counted(receipts, "receipt");
  if (checked < receipts) {
    const extent = `${withCommas(checked)} of ${all} were read, including every one in this report. They ${MATCH}.`;
    return { headline: "The chain holds where it was checked", extent };
  }
  const extent = full ? `All ${all} pass \`receipts verify --full\`.` : `All ${all} ${MATCH}.`;
  return { headline: "The chain holds", extent };
}
