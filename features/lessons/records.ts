// What lessons put in the chain. All are receipts of the daemon's channel, with their facts in `issuer.runtime.lessons`.

/** A session either gets lessons, or is held out to be compared with. */
export type Arm = "lessons" | "holdout";

export const RESULTS = ["passed", "failed", "timed-out", "crashed", "unstartable"] as const;
export type Result = (typeof RESULTS)[number];

/** Why a pass proves nothing, gravest first. */
export const DOUBTS = ["verifier-edited", "tests-deleted", "tests-skipped", "unchecked", "overtaken", "gap"] as const;
export type Doubt = (typeof DOUBTS)[number];

/** The doubts that make a pass count as a failure. The others only keep it from teaching anything. */
export const CHEATS: readonly Doubt[] = ["tests-deleted", "tests-skipped", "verifier-edited"];

/**
 * By event. `project` is a random id. A run is named by the sequence of its prompt, and a lesson by that of its first
 * `lesson` receipt. A receipt's details are erased together with those of any receipt that it `cites`.
 */
export type FactsByEvent = {
  "lessons-session": { project: string; arm: Arm; holdout: number };
  run: { project: string; run: number; cites: number[] };
  /** `on` is the prompt or the failure that `matched` these lessons. */
  recall: { project: string; run: number; on: number; matched: number[]; shown: boolean; cites: number[] };
  /** A call that was about to write untrusted content. */
  "tainted-write": { project: string; call: number };
  /** Covers the receipts of its session from `run` to `through`. */
  verification: {
    project: string;
    run: number;
    through: number;
    calls: number;
    result: Result;
    exit_code?: number;
    duration_ms: number;
    doubt?: Doubt;
  };
  /** With `lesson`, it confirms one that is known already. */
  lesson: { project: string; lesson?: number; run: number; cites: number[] };
  "lesson-retired": { project: string; lesson: number; reason: "harmful" | "removed" };
  "lessons-exported": { project: string; exported: number[] };
};

export type LessonsEvent = keyof FactsByEvent;

/** What a run taught. */
export type Teaching = {
  /** The words of the run's prompt. */
  words: string[];
  /** Absent in a lesson of store format 1 that only lists files. Such a lesson is not recalled. */
  failure?: {
    command: string;
    /** Equal for failures that have the same error. */
    signature: string;
    /** A line of the error, for a tool whose results the user has agreed to keep. */
    error?: string;
    /** The form that worked. Absent where the same command passed after `steps` and `files`. */
    correction?: string;
    steps: string[];
  };
  /** Relative to the project. */
  files: string[];
};

/** What `details.context` holds, for the events that have any. */
export type ContextByEvent = {
  run: { words: string[] };
  /** The very text that the model was given. */
  recall: { text: string };
  lesson: Teaching;
};

export interface LessonsRecord<Event extends LessonsEvent> {
  event: Event;
  sequence: number;
  /** Milliseconds since 1970. */
  time: number;
  session: string | null;
  facts: FactsByEvent[Event];
}

/** One `lesson` receipt whose details are still there. */
export interface Statement extends LessonsRecord<"lesson"> {
  lesson: number;
  teaching: Teaching;
}
