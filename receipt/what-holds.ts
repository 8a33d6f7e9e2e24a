import { counted } from "./text.ts";
import type { Verification } from "./verifier.ts";
import { subjectOf } from "./vouch.ts";

/** What a verification that found no flaw has shown, in one sentence. It may quote a session's id, which is untrusted. */
export function whatHolds({ receipts, part }: Verification): string {
  const count = counted(receipts, "receipt");
  if (!part) return `The chain holds: ${count}.`;
  if ("sequence" in part) return `The signature of receipt ${part.sequence} holds, taken alone.`;
  const whose = "session" in part ? `session ${part.session}` : counted(part.sessions.length, "session");
  return `The bundle holds: ${count} of ${whose}, and none is left out.`;
}

/** Who signed, who vouches for that, and how a job ended. The lines quote names, which are untrusted. */
export function whoSigned({ signer, job }: Verification): string[] {
  if (!signer) return [];
  const { id, confirmed, vouch } = signer;
  const isByTeam = confirmed && vouch?.pinned === true;
  const trust = isByTeam ? "vouched for" : confirmed ? "the pinned key" : "unconfirmed";
  const ending = typeof job?.signal === "string" ? job.signal : `exit code ${JSON.stringify(job?.exit_code)}`;
  return [
    `Signer: ${id} (${trust})`,
    vouch && `Vouched for as ${subjectOf(vouch)}, by ${vouch.by} (${isByTeam ? "the pinned key" : "unconfirmed"})`,
    job && `The job's command ended with ${ending}.`,
  ].filter((line) => line !== undefined);
}
