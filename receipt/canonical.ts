import { isObject, type Json } from "./json.ts";

function isInOrder(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.every(isInOrder);
  if (!isObject(value)) return true;
  let previous = "";
  for (const key in value) {
    const member = value[key];
    if (member === undefined) continue;
    if (key < previous || (typeof member === "object" && !isInOrder(member))) return false;
    previous = key;
  }
  return true;
}

function writeSorted(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(writeSorted).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  let members = "";
  for (const key of Object.keys(value).sort()) {
    const member = value[key];
    if (member !== undefined) members += `${members === "" ? "" : ","}${JSON.stringify(key)}:${writeSorted(member)}`;
  }
  return `{${members}}`;
}

/**
 * RFC 8785, which is `JSON.stringify` with keys in UTF-16 order. Receipts are built in that order, so they take one call.
 * The RFC refuses a lone surrogate. Here it is written as its `\uXXXX` escape, so that every event can be digested.
 */
export function canonical(value: Json): string {
  return isInOrder(value) ? JSON.stringify(value) : writeSorted(value);
}
