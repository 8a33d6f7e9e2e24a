// The file that shows whole sessions to a stranger, and how it is read. `bundle-verifier.ts` checks it.
import { type Checkpoint, parseCheckpoint } from "./checkpoint.ts";
import type { LayerValues } from "./entry.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json, type JsonObject } from "./json.ts";
import type { SignedNote } from "./signed-note.ts";
import { MAX_NOTE_LENGTH, parseStatement } from "./statement.ts";

const FORMAT_FAMILY = "tool-receipts/bundle/";
export const BUNDLE_FORMAT = `${FORMAT_FAMILY}v1`;
/** The members besides `receipts`. They are written first, so that the receipts can be checked as they are read. */
export const BUNDLE_HEAD = ["format", "checkpoint", "statement", "rotations"];

export interface ProvedReceipt extends LayerValues {
  receipt: Json;
  /** Its RFC 6962 audit path to the checkpoint's root, in hex. */
  inclusion: string[];
}

/** How many receipts each session has among those that the checkpoint with this root covers. */
export interface SessionCounts {
  note: SignedNote;
  root: string;
  counts: ReadonlyMap<string, number>;
}

export interface BundleHead {
  checkpoint: Checkpoint;
  statement: SessionCounts;
  /** Every key rotation that the checkpoint covers, oldest first. */
  rotations: ProvedReceipt[];
  /** The receipts that carry a team's statement about the chain's first key. */
  vouches: ProvedReceipt[];
  /** Earlier checkpoints with witnesses' cosignatures, and the RFC 6962 proofs that `checkpoint` extends them. */
  witnessed: { checkpoint: Checkpoint; consistency: string[] }[];
}

/** Either of two members tells a bundle, so that one with a part cut out fails as a bundle. */
export function isBundle(value: Json | undefined): value is JsonObject {
  if (!isObject(value) || value.proof !== undefined) return false;
  const { format, statement } = value;
  if (typeof format === "string" && format.startsWith(FORMAT_FAMILY)) return true;
  return typeof statement === "string" && statement.startsWith("tool-receipts ");
}

function malformed(problem: string): Flaw {
  return new Flaw("malformed", `The bundle was edited or damaged: ${problem}.`);
}

/** Nothing would vouch for a further member, yet it would travel in a file that verifies. */
export function notInBundle(name: string): Flaw {
  return malformed(`"${name.slice(0, 80)}" is no part of a bundle`);
}

function refuseOthers(others: JsonObject): void {
  const [name] = Object.keys(others);
  if (name !== undefined) throw notInBundle(name);
}

function isHash(value: Json): value is string {
  return typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
}

export function parseProvedReceipt(item: Json): ProvedReceipt {
  const { receipt, inclusion, details, content, ...others }: JsonObject = isObject(item) ? item : {};
  if (receipt === undefined || !Array.isArray(inclusion) || !inclusion.every(isHash)) {
    throw malformed("one of its items is not a receipt with an inclusion proof");
  }
  refuseOthers(others);
  return { receipt, inclusion, details, content };
}

const noteIn = (text: Json | undefined): string =>
  typeof text === "string" && text.length <= MAX_NOTE_LENGTH ? text : "";

function parseWitnessed(item: Json): BundleHead["witnessed"][number] {
  const { checkpoint: text, consistency, ...others }: JsonObject = isObject(item) ? item : {};
  const checkpoint = parseCheckpoint(noteIn(text));
  if (!checkpoint || !Array.isArray(consistency) || !consistency.every(isHash)) {
    throw malformed("one of its cosigned checkpoints is unreadable");
  }
  refuseOthers(others);
  return { checkpoint, consistency };
}

function parseCounts(text: string): SessionCounts | undefined {
  const statement = parseStatement("session", text) ?? parseStatement("sessions", text);
  if (!statement) return undefined;
  const { claims, note } = statement;
  const items = "sessions" in claims ? claims.sessions : [claims];
  const counts = new Map<string, number>();
  for (const item of Array.isArray(items) ? items : []) {
    if (!isObject(item) || typeof item.session !== "string" || typeof item.receipts !== "number") return undefined;
    counts.set(item.session, item.receipts);
  }
  return { note, root: claims.root, counts };
}

export function parseBundleHead(head: JsonObject): BundleHead {
  const {
    format,
    checkpoint: checkpointText,
    statement: statementText,
    rotations,
    vouches = [],
    witnessed = [],
    ...others
  } = head;
  if (format !== BUNDLE_FORMAT) {
    const isLater = typeof format === "string" && /^v\d+$/.test(format.replace(FORMAT_FAMILY, ""));
    if (isLater) throw new Flaw("unreadable", `This bundle has the format ${format}. Upgrade tool-receipts.`);
    throw malformed(`its format is not ${BUNDLE_FORMAT}`);
  }
  refuseOthers(others);
  const checkpoint = parseCheckpoint(noteIn(checkpointText));
  if (!checkpoint) throw malformed("its signed checkpoint is missing or unreadable");
  const statement = parseCounts(noteIn(statementText));
  if (!statement) throw malformed("its signed statement is missing or unreadable");
  if (!Array.isArray(rotations)) throw malformed("its list of rotations is missing");
  if (!Array.isArray(vouches)) throw malformed("its vouches are not a list");
  if (!Array.isArray(witnessed)) throw malformed("its cosigned checkpoints are not a list");
  return {
    checkpoint,
    statement,
    rotations: rotations.map(parseProvedReceipt),
    vouches: vouches.map(parseProvedReceipt),
    witnessed: witnessed.map(parseWitnessed),
  };
}
