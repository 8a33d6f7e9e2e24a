// Takes one machine's receipts and notes, in any order and any number of times. Only a signature changes what is known.

import { isCheckpointSignedBy, parseCheckpoint } from "../../receipt/checkpoint.ts";
import { digestOf } from "../../receipt/digest.ts";
import { claimedSequence, entryIn, entryText } from "../../receipt/entry.ts";
import { checkLayers, membersOf } from "../../receipt/layers.ts";
import { checkOwnProof } from "../../receipt/links.ts";
import { leafHash, MerkleTree } from "../../receipt/merkle.ts";
import { type ParsedReceipt, parseReceipt, withoutProof } from "../../receipt/parse.ts";
import { verifySignature } from "../../receipt/primitives.ts";
import { didOf, keyFromDid } from "../../receipt/public-key.ts";
import { keyAfterRotation } from "../../receipt/rotation.ts";
import { isSignedBy } from "../../receipt/signed-note.ts";
import { parseStatement } from "../../receipt/statement.ts";
import { FLEET } from "./limits.ts";
import type { Machine, Piece } from "./machine.ts";
import type { MessageHead } from "./message.ts";

export interface ReceivedReceipt {
  parsed: ParsedReceipt;
  sequence: number;
  body: string;
  /** Only if they are the ones that the receipt commits to. `null` where the machine has none, or has erased them. */
  details: string | null | undefined;
  signed: string;
  hash: string;
  before: string | null;
  time: number;
}

const keys = new Map<string, Uint8Array>();

function keyOf(did: string): Uint8Array {
  const key = keys.get(did) ?? keyFromDid(did) ?? new Uint8Array();
  keys.set(did, key);
  return key;
}

function soundDetails(body: string, text: string | null | undefined, sequence: number): string | null | undefined {
  try {
    checkLayers(body, { details: text }, sequence);
    return text;
  } catch {
    return undefined;
  }
}

/** `undefined` for a line that is not a receipt of the machine with this id. Its signature is not checked yet. */
export function receiptIn(line: string, id: string): ReceivedReceipt | undefined {
  try {
    const { receipt, details } = entryIn(JSON.parse(line));
    const sequence = claimedSequence(receipt) ?? 0;
    const { body, ...layers } = entryText(sequence, receipt, { details });
    // Only the spelling that is sent. So no member is repeated, which two readers could take in two ways.
    if (line !== body && line !== `{"receipt":${body}${membersOf(layers, ["details"])}}`) return undefined;
    const parsed = parseReceipt(receipt, sequence);
    const { issuanceDate } = parsed.whole;
    const before = parsed.chain.previous_receipt_hash;
    const time = typeof issuanceDate === "string" ? Date.parse(issuanceDate) : Number.NaN;
    if (sequence === 0 || Number.isNaN(time) || parsed.issuerId !== `did:key:${id}`) return undefined;
    if (before !== null && typeof before !== "string") return undefined;
    checkOwnProof(parsed, sequence);
    const [signed, kept] = [withoutProof(body, parsed), soundDetails(body, layers.details, sequence)];
    return { parsed, sequence, body, details: kept, signed, hash: digestOf(signed), before, time };
  } catch {
    return undefined;
  }
}

function keysAt({ keys: history }: Machine, sequence: number): string[] {
  return history.filter(({ from, to = sequence }) => from <= sequence && sequence <= to).map(({ key }) => key);
}

/** The key that signs after this receipt, which `key` signed. A rotation that names no sound key hands over nothing. */
function keyAfter(machine: Machine, { parsed, sequence }: ReceivedReceipt, key: string): string {
  if (parsed.subject.keyRotation === undefined) return key;
  try {
    const next = didOf(keyAfterRotation(parsed.subject.keyRotation, keyOf(key), sequence));
    for (const earlier of machine.keys) if (earlier.key === key) earlier.to ??= sequence;
    machine.keys.push({ key: next, from: sequence + 1 });
    return next;
  } catch {
    return key;
  }
}

function extend(machine: Machine, piece: Piece, received: ReceivedReceipt): void {
  if (piece.frontier) {
    const tree = new MerkleTree(piece.last, piece.frontier);
    tree.append(leafHash(received.body));
    piece.frontier = tree.frontier;
  }
  piece.key = keyAfter(machine, received, piece.key);
  [piece.last, piece.hash, piece.to] = [received.sequence, received.hash, Math.max(piece.to, received.time)];

  // The receipt may be the last of those that were missing before a later piece.
  const next = machine.pieces.find(({ first, before }) => first === piece.last + 1 && before === piece.hash);
  if (!next) return;
  machine.pieces.splice(machine.pieces.indexOf(next), 1);
  Object.assign(piece, { last: next.last, hash: next.hash, key: next.key, to: next.to, frontier: undefined });
}

/** Takes a receipt that is no duplicate. False if no key that the machine had at that place signed it. */
export function takeReceipt(machine: Machine, received: ReceivedReceipt): boolean {
  const { parsed, sequence, signed, before, time } = received;
  let piece = machine.pieces.find(({ last, hash }) => last + 1 === sequence && hash === before);
  if (!piece && machine.pieces.length >= FLEET.pieces) return false;
  const candidates = piece ? [piece.key] : keysAt(machine, sequence);
  const key = candidates.find((candidate) => verifySignature(parsed.signature, signed, keyOf(candidate)));
  if (key === undefined) return false;
  if (!piece) {
    const frontier = sequence === 1 ? [] : undefined;
    piece = { first: sequence, last: sequence - 1, before, hash: "", key, from: time, to: time, frontier };
    machine.pieces.push(piece);
  }
  extend(machine, piece, received);
  return true;
}

/** A machine is heard no later than the server says, so a clock that runs ahead can't hide a silence. */
export function noteHeard(machine: Machine, signedTime: number, storedAt: number): void {
  machine.heardAt = Math.max(machine.heardAt ?? 0, Math.min(signedTime, storedAt));
}

/** Takes the checkpoint and heartbeat that end a message. False if the machine did not sign them. */
export function takeCheckpoint(machine: Machine, head: MessageHead, storedAt: number): boolean {
  const checkpoint = parseCheckpoint(head.checkpoint ?? "");
  const heartbeat = parseStatement("heartbeat", head.heartbeat ?? "");
  const time = Date.parse(heartbeat?.claims.time ?? "");
  if (!checkpoint || !heartbeat || Number.isNaN(time)) return false;
  const piece = machine.pieces.find(({ last, hash }) => last === checkpoint.size && hash === heartbeat.claims.last);
  const isSigned = (piece ? [piece.key] : keysAt(machine, checkpoint.size + 1))
    .map(keyOf)
    .some((key) => isCheckpointSignedBy(checkpoint, key) && isSignedBy(heartbeat.note, checkpoint.origin, key));
  if (!isSigned) return false;

  noteHeard(machine, time, storedAt);
  machine.claimed = Math.max(machine.claimed, checkpoint.size);
  if (!piece) return true;
  piece.to = Math.max(piece.to, time);
  machine.checkpoint = head.checkpoint;
  const isContradicted = piece.frontier && new MerkleTree(piece.last, piece.frontier).root() !== checkpoint.root;
  if (isContradicted) machine.contradiction ??= checkpoint.size;
  return true;
}
