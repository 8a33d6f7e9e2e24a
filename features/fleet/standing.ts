// What a machine's daemon says of itself: what it records, what it has stopped recording, and that its job is over.
import type { Receipt } from "../../receipt/types.ts";
import { FLEET } from "./limits.ts";
import type { Machine } from "./machine.ts";
import type { ReceivedReceipt } from "./verifier.ts";

/** Taking a receipt twice changes nothing. */
export function noteStanding(machine: Machine, { sequence, time }: ReceivedReceipt, { issuer }: Receipt): void {
  const { channel, event, coverage, version, tampered } = issuer.runtime;
  const isOwn = channel === "daemon";
  if (isOwn && event === "job-start" && sequence === 1 && !machine.vouch) machine.job ??= {};
  if (machine.job && isOwn && event === "job-end") machine.job.endsAt = sequence;
  if (!isOwn) return;
  if (event === "break" || tampered)
    machine.breaks = [...new Set([...machine.breaks, sequence])].slice(0, FLEET.pieces);

  const before = machine.coverage;
  // One that fills a hole says nothing of the present.
  const isLatest = !before || sequence > before.sequence || time > before.time;
  if (isLatest && version !== undefined) machine.version = version;
  if (!coverage) return;
  // A daemon whose own notes were deleted signs no removal, but starts with fewer agents.
  const vanished = event === "daemon-start" && isLatest ? (before?.agents ?? []) : [];
  const lost = coverage.lost ? [coverage.agent ?? ""] : vanished.filter((agent) => !coverage.agents.includes(agent));
  const { losses = [] } = machine;
  if (!losses.some((loss) => loss.sequence === sequence && loss.time === time))
    machine.losses = [...losses, ...lost.map((agent) => ({ agent, event, sequence, time }))].slice(-FLEET.pieces);
  const { agents, managed, unchecked, off, mode, system } = coverage;
  if (isLatest) machine.coverage = { agents, managed, unchecked, off, mode, system, sequence, time };
}
