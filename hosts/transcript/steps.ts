// What a reader makes of a transcript's rows. Times are milliseconds since 1970.
import type { Json } from "../../receipt/json.ts";
import type { Outcome } from "../outcomes.ts";
import { type Found, isTime } from "./adapter.ts";

/** Whose work a step is. */
export type Author = Pick<Found, "agentId" | "agentType" | "cwd" | "model" | "sessionId">;

/** `tool` and `input` are spelt as the agent's hooks spell them. */
export interface Start {
  kind: "start";
  author: Author;
  time: number;
  /** The earliest that a hook can have reported it, if that is before `time`. */
  since?: number;
  callId: string;
  tool: string;
  input: Json | undefined;
  /** A fork repeats it from the session that made it. */
  isCopy?: boolean;
  /** The client noted it just before it ran, ahead of the model's message, which a client that is killed never writes. */
  isAdvance?: boolean;
  /** The client may have run no hook for it, so none missed it. */
  hasNoHook?: boolean;
}

/** The end of a call that went on in the background, which is named by its own id or its task's. */
export interface TaskEnding {
  callId?: string;
  taskId?: string;
  outcome: Outcome;
}

export interface Result extends Pick<Start, "hasNoHook"> {
  outcome: Outcome;
  /** What the client calls it while it goes on in the background. */
  taskId?: string;
  subagentId?: string;
  /** The hook that reports it may run after the transcript has it. */
  isReportedLate?: boolean;
  /** What this call, which asked after others, learnt of them. */
  endings?: TaskEnding[];
}

export type Step =
  /** The model, or a hook, has answered. Parts of one message have one `id`. A fork's copy names its first session. */
  | { kind: "message"; time: number; id?: string; sessionId?: string }
  /** What the user typed. A copy of it in a fork has the same `id` and time. */
  | { kind: "prompt"; author: Author; time: number; text: string; id?: string }
  /** What the model said in its latest message. It is the turn's reply unless more follows. */
  | { kind: "text"; author: Author; time: number; text: string; id?: string }
  | { kind: "turn-end" }
  | Start
  | { kind: "result"; callId: string; time: number; resultFor: (call: Pick<Start, "input" | "tool">) => Result }
  /** `isQueued`: the model has not been told yet, and no hook hears of it before. */
  | ({ kind: "task-end"; time: number; isQueued?: boolean } & TaskEnding)
  /** The user stopped the turn. The client runs no hook for the calls that it never began. */
  | { kind: "interruption" }
  /** The client is gone, so no call that is still waiting will get a result. */
  | { kind: "exit" };

/** From ISO 8601, or from milliseconds. */
export function timeIn(value: Json | undefined): number {
  const time = typeof value === "string" ? Date.parse(value) : value;
  if (isTime(time)) return Math.floor(time);
  throw new Error("Its timestamp is missing, or not a time.");
}

export function resultStep(callId: string, time: number, result: Result): Step {
  return { kind: "result", callId, time, resultFor: () => result };
}
