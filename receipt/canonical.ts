import type { Json, JsonObject } from "./json.ts";

/** The text of a value that has keys out of order somewhere. For any other there is none: `JSON.stringify` has it right. */
function reordered(value: Json | undefined): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  return Array.isArray(value) ? reorderedArray(value) : reorderedObject(value);
}

function reorderedArray(items: Json[]): string | undefined {
  let texts: Map<number, string> | undefined;
  for (let index = 0; index < items.length; index += 1) {
    const text = reordered(items[index]);
    if (text !== undefined) texts = (texts ?? new Map()).set(index, text);
  }
  return texts && `[${items.map((item, index) => texts.get(index) ?? JSON.stringify(item)).join(",")}]`;
}

function reorderedObject(object: JsonObject): string | undefined {
  let texts: Map<string, string> | undefined;
  let previous = "";
  let isInOrder = true;
  for (const key in object) {
    const member = object[key];
    if (member === undefined) continue;
    const text = reordered(member);
    if (text !== undefined) texts = (texts ?? new Map()).set(key, text);
    isInOrder &&= previous <= key;
    previous = key;
  }
  if (isInOrder && !texts) return undefined;
  let members = "";
  for (const key of Object.keys(object).sort()) {
    const text: string | undefined = texts?.get(key) ?? JSON.stringify(object[key]);
    if (text !== undefined) members += `${members === "" ? "" : ","}${JSON.stringify(key)}:${text}`;
  }
  return `{${members}}`;
}

/**
 * RFC 8785, which is `JSON.stringify` with keys in UTF-16 order. Receipts are built in that order, so they take one call.
 * The RFC refuses a lone surrogate. Here it is written as its `\uXXXX` escape, so that every event can be digested.
 */
export function canonical(value: Json): string {
  return reordered(value) ?? JSON.stringify(value);
}
