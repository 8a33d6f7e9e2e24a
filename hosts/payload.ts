// The boundary: bytes from an emitter become checked values. No message here quotes them.

import { Refusal } from "../common/errors.ts";
import { messageOf } from "../emitter-sdk/errors.ts";
import { JsonScanner } from "../emitter-sdk/json-scanner.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import { isObject, type Json, type JsonObject } from "../receipt/json.ts";

const decoder = new TextDecoder();

function refuseIfTooDeep(_byte: number, depth: number): void {
  if (depth <= LIMITS.eventDepth) return;
  throw new Refusal("too-deep", `The event is nested deeper than the limit of ${LIMITS.eventDepth} levels.`);
}

/** Runs before parsing, so that a deep event is refused at once, and nothing later has to guard its stack. */
function checkDepth({ buffer, byteOffset, length }: Uint8Array): void {
  new JsonScanner(0).push(Buffer.from(buffer, byteOffset, length), { onSyntax: refuseIfTooDeep, onString() {} });
}

export function parsePayload(payload: Uint8Array): JsonObject {
  if (payload.length > LIMITS.eventBytes) {
    throw new Refusal("too-large", `An event of ${payload.length} bytes is past the limit of ${LIMITS.eventBytes}.`);
  }
  checkDepth(payload);
  const text = decoder.decode(payload);
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const place = / at position \d+(?= \(line|$)/.exec(messageOf(error))?.[0] ?? "";
    throw new Refusal("bad-event", text.trim() === "" ? "The event is empty." : `The event is not valid JSON${place}.`);
  }
  if (!isObject(value)) throw new Refusal("bad-event", "The event is not a JSON object.");
  return value;
}

export function optionalText(object: JsonObject, key: string): string | undefined {
  const value = object[key] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new Refusal("bad-event", `The event's ${key} is not a string.`);
}

/** An id or a name, which goes into the signed receipt. An empty one counts as absent. */
export function optionalName(object: JsonObject, key: string): string | undefined {
  const value = optionalText(object, key);
  if (value !== undefined && value.length > LIMITS.nameLength) {
    throw new Refusal("bad-event", `The event's ${key} is longer than the limit of ${LIMITS.nameLength} characters.`);
  }
  return value?.trim() ? value : undefined;
}

export function requiredName(object: JsonObject, key: string): string {
  const value = optionalName(object, key);
  if (value === undefined) throw new Refusal("bad-event", `The event's ${key} is missing or empty.`);
  return value;
}

export function oneOf<Choice extends string>(object: JsonObject, key: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === object[key]);
  if (choice === undefined) throw new Refusal("bad-event", `The event's ${key} is not one of ${choices.join(", ")}.`);
  return choice;
}

/** For what a host may change the type of from one version to the next, and what no receipt is worth losing over. */
export function textOrNothing(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
