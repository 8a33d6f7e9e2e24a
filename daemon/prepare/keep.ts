// What is kept of values that are already redacted. Cutting comes second, or it could leave half a secret.
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { textAt } from "../../hosts/arguments.ts";
import type { Event } from "../../hosts/model.ts";
import { canonical } from "../../receipt/canonical.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import type { Settings } from "./settings.ts";

function cutMark(length: number): string {
  return `…[cut: ${length} characters in all]`;
}

export function wasCut(text: string): boolean {
  return /…\[cut: \d+ characters in all\]$/.test(text.slice(-64));
}

export function cutText(text: string, limit: number = LIMITS.keptArgumentLength): string {
  return text.length <= limit ? text : text.slice(0, limit).toWellFormed() + cutMark(text.length);
}

/** A value that is too long becomes the start of its JSON text, and a mark. */
export function cut(value: Json, limit: number = LIMITS.keptArgumentLength): Json {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length <= limit ? value : cutText(text, limit);
}

/** An error's cause is as often at its end as at its start. */
export function keptError(error: string): string {
  const half = LIMITS.keptErrorLength / 2;
  if (error.length <= LIMITS.keptErrorLength) return error;
  return `${error.slice(0, half)}${cutMark(error.length)}…${error.slice(-half)}`.toWellFormed();
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return value.trim() ? [value.trimEnd()] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The end of what a command printed, in whatever shape its host reports that. A check sums up there. */
export function keptOutput(result: Json): string {
  const text = [...new Set(textsIn(result))].join("\n");
  if (text.length <= LIMITS.keptOutputLength) return text;
  return `${cutMark(text.length)}…${text.slice(-LIMITS.keptOutputLength).toWellFormed()}`;
}

export function isNamedIn(names: readonly string[], tool = ""): boolean {
  return names.some((name) => (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool));
}

export function keptInput({ keptArguments }: Event, input: Json, keepContent: boolean): Json {
  if (!isObject(input)) return cut(input, keepContent ? LIMITS.keptCommandLength : LIMITS.keptArgumentLength);
  const kept: [string, Json][] = [];
  let room = LIMITS.keptValueLength;
  const keys = Object.keys(input).filter((key) => keepContent || (keptArguments?.has(key) ?? true));
  for (const key of keys) {
    if (room <= 0) {
      kept.push(["…", `[cut: ${keys.length} arguments in all]`]);
      break;
    }
    const value = cut(
      input[key] ?? null,
      keepContent || key === "command" ? LIMITS.keptCommandLength : LIMITS.keptArgumentLength,
    );
    kept.push([cutText(key), value]);
    room -= key.length + (typeof value === "string" ? value : JSON.stringify(value)).length;
  }
  return Object.fromEntries(kept);
}

/** `input` is the event's, redacted. What an action took from it is masked in the same way, and not searched twice. */
export function keptActions(event: Event, input: Json | undefined, { redactor }: Settings): JsonObject[] | undefined {
  const actions = event.actions?.filter(({ kind }) => kind !== "other").slice(0, LIMITS.keptActions);
  if (!actions?.length) return undefined;
  const [given, redacted] = [isObject(event.input) ? event.input : {}, isObject(input) ? input : {}];
  const keptText = (member: string, text: string): string | undefined => {
    if (member === "kind" || member === "effect" || member === "only") return text;
    const argument = Object.keys(given).find((key) => given[key] === text);
    const isInInput = argument === "command" && (event.keptArguments?.has(argument) ?? true);
    if (member === "text" || member === "body" || (member === "command" && isInInput)) return undefined;
    const masked = (argument !== undefined && textAt(redacted, argument)) || redactor.text(text);
    return cutText(masked, member === "command" ? LIMITS.keptCommandLength : LIMITS.keptArgumentLength);
  };
  const kept = actions.map((action) =>
    Object.fromEntries(Object.entries(action).map(([member, text]) => [member, text && keptText(member, text)])),
  );
  // A bare shell action says nothing that the receipt and the input do not, and is the commonest.
  return kept.length === 1 && canonical(kept) === '[{"kind":"shell"}]' ? undefined : kept;
}
