import { canonical } from "./canonical.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json } from "./json.ts";
import { parseJson } from "./parse.ts";
import type { Verifier } from "./verifier.ts";

function canonicalOrFlaw(value: Json, sequence: number): string {
  try {
    return canonical(value);
  } catch {
    throw new Flaw("malformed", "it is nested too deeply", sequence);
  }
}

/** Feeds one line of an export to a verifier: a receipt, `{receipt, details}`, or nothing but blank space. */
export function addLine(verifier: Verifier, line: string): void {
  const text = line.trim();
  if (text === "") return;
  const sequence = verifier.size + 1;
  const value = parseJson(text, sequence);
  const isEntry = isObject(value) && value.proof === undefined && value.receipt !== undefined;
  const { receipt = null, details } = isEntry ? value : { receipt: value, details: undefined };
  const detailsText = details === undefined || details === null ? details : canonicalOrFlaw(details, sequence);
  verifier.add(canonicalOrFlaw(receipt, sequence), detailsText, receipt);
}
