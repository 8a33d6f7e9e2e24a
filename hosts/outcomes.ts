// How a call ended, with what it returned. Adapters and the readers of transcripts both say it this way.
import type { Json } from "../receipt/json.ts";
import type { FailureCause } from "../receipt/types.ts";
import { type CallEnding, UNOBSERVED } from "./model.ts";

export interface Outcome extends CallEnding {
  output?: Json;
  error?: string;
}

export function succeeded(output?: Json): Outcome {
  return { status: "success", facts: {}, output };
}

export function failed(error?: string, cause?: FailureCause): Outcome {
  return { status: "failure", facts: cause ? { cause } : {}, error };
}

export function inBackground(output?: Json): Outcome {
  return { status: "pending", facts: { background: true }, output };
}

/** The call is over, and nothing shows how it went. */
export function unobserved(output?: Json): Outcome {
  return { status: UNOBSERVED.status, facts: UNOBSERVED.facts, output };
}

/** Of a command. `text` is what it printed, and `output` the whole result that the agent gave. */
export function exited(code: number, text: string, output: Json = text): Outcome {
  return code === 0 ? succeeded(output) : failed(`Exit code ${code}\n${text}`.trimEnd());
}

/** An agent's words for a call that it did not run. Anchor each at the start, or a result could merely quote it. */
export type Refusals = readonly [RegExp, FailureCause][];

export function causeIn(refusals: Refusals, text: string): FailureCause | undefined {
  return refusals.find(([wording]) => wording.test(text))?.[1];
}
