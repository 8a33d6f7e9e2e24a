import type { Content } from "../receipt/types.ts";
import { appearanceOf, briefOf, nameOf } from "../store/views/describe.ts";
import type { Call } from "../store/views/fold.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";

/** A call as a list shows it: in words, and without the bulk of its details. */
export interface CallRow extends Omit<Call, "actions" | "input" | "context" | "error" | "cwd" | "found"> {
  name: string;
  summary: string;
  standing: string;
  /** The subagent that this call started. */
  subagent?: string;
}

export function rowOf(call: Call, content?: Content): CallRow {
  const { actions: _actions, input: _input, error: _error, cwd: _cwd, found: _found, context, ...facts } = call;
  return {
    ...facts,
    name: nameOf(call),
    summary: briefOf(call, DASHBOARD_LIMITS.summaryLength, content),
    ...appearanceOf(call),
    subagent: typeof context?.subagent_id === "string" ? context.subagent_id : undefined,
  };
}
