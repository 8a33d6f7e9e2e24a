// What is kept of values that are already redacted. Cutting comes second, or it could leave half a secret.
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Event } from "../../hosts/model.ts";
import { isObject, type Json } from "../../receipt/json.ts";
import { isBuiltInTool, isMcpCall } from "./action-type.ts";

/** Of a host's own tools, the arguments that say what happened. The rest is file content, or a prompt. */
const TELLING_ARGUMENTS = new Set(
  `command description run_in_background timeout dangerouslyDisableSandbox
   file_path notebook_path path offset limit pages replace_all cell_id edit_mode
   pattern glob type output_mode url query allowed_domains blocked_domains
   subagent_type model isolation skill name server uri task_id shell_id`.split(/\s+/),
);

export function cutMark(length: number): string {
  return `…[cut: ${length} characters in all]`;
}

export function wasCut(text: string): boolean {
  return /…\[cut: \d+ characters in all\]$/.test(text.slice(-64));
}

export function cutText(text: string, limit: number = LIMITS.keptArgumentLength): string {
  return text.length <= limit ? text : text.slice(0, limit).toWellFormed() + cutMark(text.length);
}

/** A value that is too long becomes the start of its JSON text, and a mark. */
export function cut(value: Json, limit: number): Json {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length <= limit ? value : cutText(text, limit);
}

/** An error's cause is as often at its end as at its start. */
export function keptError(error: string): string {
  const half = LIMITS.keptErrorLength / 2;
  if (error.length <= LIMITS.keptErrorLength) return error;
  return `${error.slice(0, half)}${cutMark(error.length)}…${error.slice(-half)}`.toWellFormed();
}

export function isNamedIn(names: readonly string[], tool = ""): boolean {
  return names.some((name) => (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool));
}

export function keptInput(event: Event, input: Json, keepContent: boolean): Json {
  if (!isObject(input)) return cut(input, keepContent ? LIMITS.keptCommandLength : LIMITS.keptArgumentLength);
  const keepAll = keepContent || isMcpCall(event) || (event.channel === "sdk" && !isBuiltInTool(event.tool ?? ""));
  const kept: [string, Json][] = [];
  let room = LIMITS.keptValueLength;
  const keys = Object.keys(input).filter((key) => keepAll || TELLING_ARGUMENTS.has(key));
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
