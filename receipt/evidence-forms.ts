// Tells which form a file of evidence has, and reads its items one at a time.
import { BUNDLE_HEAD, isBundle, notInBundle } from "./bundle.ts";
import { claimedSequence, entryIn } from "./entry.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json, type JsonObject } from "./json.ts";
import { JsonError, type JsonReader, MB, RepeatedMember } from "./json-reader.ts";

/** For a list that has to be held whole. It is below the longest string that V8 can hold. */
const MAX_HELD_LENGTH = 400 * MB;
const BUNDLE_MEMBERS = [...BUNDLE_HEAD, "witnessed", "vouches", "receipts"];
const BUNDLE_START = new RegExp(`^\\{\\s*"(${BUNDLE_MEMBERS.join("|")})"`);
/** What tells damaged evidence from some other file, where the text can't be parsed. */
const SIGN_OF_BUNDLE = /"format"\s*:\s*"tool-receipts\/bundle\//;
const SIGN_OF_RECEIPT = /"credentialSubject"\s*:/;

type Items = AsyncIterable<Json> | Json[];

export type Evidence =
  | { form: "bundle"; head: JsonObject; items: Items }
  | { form: "chain"; items: Items }
  | { form: "receipt"; item: Json };

function notEvidence(what = "not a bundle, an export or a receipt, as JSON in UTF-8"): Flaw {
  return new Flaw("unreadable", `This is not evidence: it is ${what}.`);
}

function isEntry(value: Json): boolean {
  const { receipt } = entryIn(value);
  return isObject(receipt) && (receipt.credentialSubject !== undefined || isObject(receipt.proof));
}

/** What it means that the file could not be read on. `next` is the sequence of the receipt that was due. */
export function flawOfReading(error: JsonError, { opening }: JsonReader, next: number): Flaw {
  const isOfBundle = SIGN_OF_BUNDLE.test(opening);
  if (!isOfBundle && !SIGN_OF_RECEIPT.test(opening) && next === 1) return notEvidence();
  if (error instanceof RepeatedMember) {
    const sequence = claimedSequence(entryIn(error.value).receipt);
    return new Flaw("malformed", sequence ? error.message : `The file was edited: ${error.message}.`, sequence);
  }
  if (!isOfBundle && opening.trimStart().startsWith("{")) {
    // The first may be a receipt from the middle of a chain.
    const claimed = next === 1 ? /"sequence"\s*:\s*(\d+)/.exec(opening)?.[1] : undefined;
    return new Flaw("malformed", error.message, Number(claimed ?? next));
  }
  return new Flaw("unreadable", `This file can't be read, and may be cut or damaged: ${error.message}.`);
}

async function expectEnd(reader: JsonReader): Promise<void> {
  if ((await reader.peek()) !== "") throw new JsonError("there is more after its end");
}

async function* itemsOfArray(reader: JsonReader): AsyncGenerator<Json> {
  let count = 0;
  for await (const item of reader.items()) {
    if (count++ === 0 && !isEntry(item)) throw notEvidence();
    yield item;
  }
  if (count === 0) throw notEvidence("an empty list");
  await expectEnd(reader);
}

/** JSON Lines, or indented values one after another, as `jq .` prints an export. */
async function* itemsInRow(first: Json, reader: JsonReader): AsyncGenerator<Json> {
  yield first;
  while ((await reader.peek()) !== "") yield await reader.value();
}

async function* lastOfBundle(reader: JsonReader, laterNames: AsyncIterator<string>): AsyncGenerator<Json> {
  yield* reader.items();
  const later = await laterNames.next();
  if (!later.done) throw notInBundle(later.value);
  await expectEnd(reader);
}

/** Reads an object up to its `receipts`, if they are the last of a bundle's members. Otherwise it reads all of it. */
async function readHead(reader: JsonReader): Promise<{ head: JsonObject; rest?: Items }> {
  const head: JsonObject = Object.create(null);
  const names = reader.members();
  for (let next = await names.next(); !next.done; next = await names.next()) {
    const name = next.value;
    const hasHead = isBundle(head) && BUNDLE_HEAD.every((member) => member in head);
    if (name === "receipts" && hasHead && (await reader.peek()) === "[") {
      return { head, rest: lastOfBundle(reader, names) };
    }
    head[name] = await reader.value(name === "receipts" || name === "rotations" ? MAX_HELD_LENGTH : undefined);
  }
  return { head };
}

/** It and its items throw a `Flaw`, or a `JsonError` to hand to `flawOfReading`. */
export async function evidenceIn(reader: JsonReader): Promise<Evidence> {
  const start = await reader.peek(100);
  if (start === "") throw notEvidence("empty");
  if (start.startsWith("[")) return { form: "chain", items: itemsOfArray(reader) };
  if (!start.startsWith("{")) throw notEvidence();

  const { head: first, rest } = BUNDLE_START.test(start) ? await readHead(reader) : { head: await reader.value() };
  if (isBundle(first)) {
    if (!rest) await expectEnd(reader);
    const { receipts, ...head } = first;
    return { form: "bundle", head, items: rest ?? (Array.isArray(receipts) ? receipts : []) };
  }
  if (!isEntry(first)) throw notEvidence();
  if ((await reader.peek()) === "") return { form: "receipt", item: first };
  return { form: "chain", items: itemsInRow(first, reader) };
}
