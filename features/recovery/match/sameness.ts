// Whether a receipt's details can be of what a transcript has. Only the daemon can redact and fingerprint as it did.
import { isDeepStrictEqual } from "node:util";
import { hostNamed } from "../../../hosts/index.ts";
import type { Found } from "../../../hosts/transcript/adapter.ts";
import { canonical } from "../../../receipt/canonical.ts";
import { saltedDigest } from "../../../receipt/digest.ts";
import { isObject, type Json } from "../../../receipt/json.ts";
import type { Likeness } from "../../../store/queries/recovery.ts";

/** Where redaction or cutting has changed a value. */
const CHANGED = /\[REDACTED:|…\[cut: /;

const textOf = (value: Json | undefined): string => (typeof value === "string" ? value : JSON.stringify(value ?? null));

function compare(kept: Json | undefined, given: Json | undefined): boolean | undefined {
  if (isDeepStrictEqual(kept, given)) return true;
  const changedAt = textOf(kept).search(CHANGED);
  if (changedAt < 0) return false;
  return typeof kept !== "string" || textOf(given).startsWith(kept.slice(0, changedAt)) ? undefined : false;
}

/** `undefined` where the details are erased, sealed, or redacted in the part that would tell. */
export function isSame(
  { input: kept, prompt }: Likeness,
  { role, agent, tool = "", input, text = "" }: Found,
): boolean | undefined {
  if (role === "prompt") return prompt ? saltedDigest(prompt.salt, canonical(text)) === prompt.digest : undefined;
  if (kept === null || input === undefined) return undefined;
  if (!isObject(kept) || !isObject(input)) return compare(kept, input);
  if ("…" in kept) return undefined;
  const names = hostNamed(agent)?.describe(tool, input).keptArguments;
  const keys = [...Object.keys(kept), ...Object.keys(input).filter((key) => names?.has(key) ?? true)];
  const results = keys.map((key) => compare(kept[key], input[key]));
  return results.includes(false) ? false : results.includes(undefined) ? undefined : true;
}
