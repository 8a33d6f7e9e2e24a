// The boundary: a line becomes JSON-RPC messages. Whatever is not one gives none.

import { JsonSummary } from "./json-summary.ts";
import { PROXY_LIMITS } from "./limits.ts";
import type { Line } from "./lines.ts";

export type Side = "client" | "server";
export type Members = Record<string, unknown>;

/** A message as JSON text, or `too-large` where that was not kept. */
export type Content = Buffer | "too-large";

export interface Message {
  /** As JSON text, so that `5` is not `"5"`. */
  id: string | undefined;
  method: string | undefined;
  params: Members;
  result: Members;
  isResponse: boolean;
  /** The id that a cancellation names. */
  cancels: string | undefined;
  content: Content;
}

export type Unreadable = "too-large" | "not-json";

export interface ParsedLine {
  messages: Message[];
  /** Revision 2025-03-26 lets one line hold an array of messages. */
  isBatch: boolean;
  /** Why nobody can tell what the line holds. */
  unreadable?: Unreadable;
}

const NOTHING: Members = Object.freeze({});
const BOM = Buffer.from("\uFEFF");

function isMembers(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function membersOf(value: unknown): Members {
  return isMembers(value) ? value : NOTHING;
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** For a value that has no bytes of its own. One that is too deep to be written is past the daemon's limit too. */
export function contentOf(value: unknown): Content {
  try {
    return Buffer.from(JSON.stringify(value));
  } catch {
    return "too-large";
  }
}

/** Parsing rounds a 64-bit id, so its digits are taken from the text. */
function idOf(value: unknown, text: string): string | undefined {
  if (typeof value !== "number") return typeof value === "string" || value === null ? JSON.stringify(value) : undefined;
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  for (const [, digits] of text.matchAll(/"(?:id|requestId)"\s*:\s*(-?\d{16,20})\b/g)) {
    if (Number(digits) === value) return digits;
  }
  return JSON.stringify(value);
}

function messageOf(value: Members, text: string, content: Content): Message {
  const [method, params] = [textOf(value.method), membersOf(value.params)];
  return {
    id: idOf(value.id, text),
    method,
    params,
    result: membersOf(value.result),
    isResponse: method === undefined && ("result" in value || "error" in value),
    cancels: method === "notifications/cancelled" ? idOf(params.requestId, text) : undefined,
    content,
  };
}

/** An array or an object takes some fifty times its two bytes, once it is parsed. */
function isTooDense(bytes: Buffer): boolean {
  if (bytes.length <= PROXY_LIMITS.parsedContainers) return false;
  let count = 0;
  for (const opening of Buffer.from("[{")) {
    for (let at = bytes.indexOf(opening); at >= 0; at = bytes.indexOf(opening, at + 1)) {
      if (++count > PROXY_LIMITS.parsedContainers) return true;
    }
  }
  return false;
}

function isMessage(value: unknown): value is Members {
  return isMembers(value) && ("method" in value || "id" in value);
}

/** A lenient server may run any line of the client's. A server's own line may well be its log, which is no gap. */
const MAY_BE_MESSAGE: Record<Side, RegExp> = { client: /\S/, server: /^[\s[]*\{\s*"/ };

export function parseLine(side: Side, line: Line): ParsedLine {
  const bytes = line.bytes[0] === BOM[0] && BOM.equals(line.bytes.subarray(0, 3)) ? line.bytes.subarray(3) : line.bytes;
  const summary = line.isSummary ? bytes : isTooDense(bytes) ? new JsonSummary().push(bytes).bytes : undefined;
  const text = (summary ?? bytes).toString();
  let value: unknown;
  try {
    // Failing to parse a line of a log costs far more than looking first.
    if (side === "client" || /^\s*[[{]/.test(text)) value = JSON.parse(text);
  } catch {
    if (!summary && MAY_BE_MESSAGE[side].test(text)) return { messages: [], isBatch: false, unreadable: "not-json" };
  }
  const messages = Array.isArray(value)
    ? value.filter(isMessage).map((member) => messageOf(member, text, summary ? "too-large" : contentOf(member)))
    : [value].filter(isMessage).map((only) => messageOf(only, text, line.isSummary ? "too-large" : bytes));
  const unreadable = summary && messages.length === 0 ? "too-large" : undefined;
  return { messages, isBatch: Array.isArray(value), unreadable };
}
