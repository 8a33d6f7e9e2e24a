import { Refusal, type RefusalReason, refusalFor } from "../../common/errors.ts";
import type { Host } from "../../hosts/index.ts";
import { type Prepared, preparePayload } from "./prepare.ts";
import type { Settings } from "./settings.ts";

export interface Job {
  host: Host;
  payload: Uint8Array;
}

/** Jobs on their way to a worker. A few flat values cross far faster than an object for each. */
export interface PackedJobs {
  hosts: Host[];
  lengths: number[];
  /** Every payload, one after the other, in memory that nothing else uses. */
  bytes: Uint8Array;
}

export function pack(jobs: Job[]): PackedJobs {
  const [hosts, lengths] = [jobs.map(({ host }) => host), jobs.map(({ payload }) => payload.length)];
  const [only, ...others] = jobs;
  // A lone job is a large one, whose memory is its own already.
  if (only && others.length === 0) return { hosts, lengths, bytes: only.payload };
  const bytes = Buffer.allocUnsafeSlow(lengths.reduce((sum, length) => sum + length, 0));
  let end = 0;
  for (const { payload } of jobs) bytes.set(payload, (end += payload.length) - payload.length);
  return { hosts, lengths, bytes };
}

export function unpack({ hosts, lengths, bytes }: PackedJobs): Job[] {
  let end = 0;
  return hosts.map((host, index) => ({ host, payload: bytes.subarray(end, (end += lengths[index] ?? 0)) }));
}

/** JSON values, which is how they come back from a worker. */
export type JobResult = Prepared[] | { reason: RefusalReason; message: string };

export function failureOf(error: unknown): JobResult {
  const { reason, message } = refusalFor(error);
  return { reason, message };
}

export function resultOf({ host, payload }: Job, settings: Settings): JobResult {
  try {
    return preparePayload(host, payload, settings);
  } catch (error) {
    return failureOf(error);
  }
}

export function eventsOf(result: JobResult = []): Prepared[] {
  if (Array.isArray(result)) return result;
  throw new Refusal(result.reason, result.message);
}
