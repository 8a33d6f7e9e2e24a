import { counted } from "./text.ts";
import type { Verification } from "./verifier.ts";

/** What a verification that found no flaw has shown, in one sentence. It may quote a session's id, which is untrusted. */
export function whatHolds({ receipts, part }: Verification): string {
  const count = counted(receipts, "receipt");
  if (!part) return `The chain holds: ${count}.`;
  if ("sequence" in part) return `The signature of receipt ${part.sequence} holds, taken alone.`;
  return `The bundle holds: ${count} of session ${part.session}, and none is left out.`;
}
