// What the reader knows of one enrolled key: a machine's, a job's or a team's. It is stored as JSON.
import type { CoverageFacts } from "../../receipt/types.ts";

/** Receipts that link one to the next. A sound chain is one piece; a gap or a fork begins another. */
export interface Piece {
  first: number;
  last: number;
  /** The hash that its first receipt links to, and that of its last. */
  before: string | null;
  hash: string;
  /** The `did:key` that signs what follows. */
  key: string;
  /** By the machine's own clock: its first receipt, and its last receipt or heartbeat. */
  from: number;
  to: number;
  /** The Merkle tree, for a piece that has been followed without a pause from receipt 1. */
  frontier?: readonly string[];
}

export interface Machine {
  id: string;
  /** Absent until it is enrolled. Until then nothing that it sends is read. */
  name?: string;
  enrolledAt?: number;
  /** After `fleet remove` no vouch enrols it again. */
  wasRemoved?: true;
  /** The key vouches for others, and has no chain. */
  isTeam?: true;
  /** The id of the team's key that enrolled it. */
  vouch?: { team: string; commit?: string };
  /** With the sequence of its `job-end`, once that has come. */
  job?: { endsAt?: number };
  version?: string;
  /** What it records, by the receipt with this sequence and time. */
  coverage?: CoverageFacts & { sequence: number; time: number };
  /** The receipts by which an agent stopped being recorded. */
  losses?: { agent: string; event: string; sequence: number; time: number }[];
  /** The latest sequence and time among the receipts whose hashes `fleet trim` has dropped. */
  trimmed?: { sequence: number; time: number };
  /** Sequences of the stream: its first message, and the last one that was taken into account. */
  firstMessage?: number;
  lastMessage: number;
  /** Each key that has been in force, and the receipts that it may sign. */
  keys: { key: string; from: number; to?: number }[];
  pieces: Piece[];
  heardAt?: number;
  /** The signed checkpoint that came last, and the most receipts that any has covered. */
  checkpoint?: string;
  claimed: number;
  /** The size of the first signed checkpoint that disagreed with the signed receipts. */
  contradiction?: number;
  /** The `break` receipts. */
  breaks: number[];
  /** Digests of what was counted lately, so that a call's later receipts do not count it again. */
  counted: string[];
  /** In base64, what has come so far of a receipt that is sent in parts. */
  partial?: string;
  duplicates: number;
  /** Messages and receipts that are unreadable, or that no key of this machine signed. */
  rejected: number;
  /** The findings that someone has looked into. */
  accepted: string[];
}

export function newMachine(id: string): Machine {
  return {
    id,
    lastMessage: 0,
    keys: [],
    pieces: [],
    claimed: 0,
    breaks: [],
    counted: [],
    duplicates: 0,
    rejected: 0,
    accepted: [],
  };
}

export function isFinished({ job, pieces }: Machine): boolean {
  return job?.endsAt !== undefined && pieces.every(({ last }) => last <= (job.endsAt ?? 0));
}

export function enrol(machine: Machine, name: string): void {
  machine.name = name;
  machine.wasRemoved = undefined;
  machine.enrolledAt ??= Date.now();
  if (machine.keys.length === 0) machine.keys.push({ key: `did:key:${machine.id}`, from: 1 });
}
