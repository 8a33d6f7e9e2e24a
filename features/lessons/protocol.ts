// What the user's own processes ask of the daemon, by kind of frame. They know the project; the daemon reads none of it.
import * as z from "zod";
import { LIMITS as RECORDING } from "../../emitter-sdk/limits.ts";
import { DOUBTS, type Doubt, RESULTS } from "./records.ts";

const project = z.uuid();
const session = z.string().trim().min(1).max(RECORDING.nameLength);
const sequence = z.int().positive();
const readOnly = z.object({ tools: z.array(z.string()), commands: z.array(z.string()) });
const ticket = z.object({ session, run: sequence, through: sequence });

export const REQUESTS = {
  /** Lessons are on for this session. The first such request pins its arm. */
  "lessons-session": z.object({ project, session, root: z.string(), holdout: z.number().min(0).max(1) }),
  /** Which run waits for its verification: the session's, or else the latest in `root`. */
  "lessons-waiting": z.object({
    project,
    root: z.string(),
    session: session.optional(),
    readOnly,
    trustedAt: z.number().optional(),
  }),
  "lessons-verification": z.object({
    project,
    ticket,
    root: z.string(),
    readOnly,
    verifier: z.array(z.string()),
    /** The paths of the files that make up the verifier. */
    guarded: z.array(z.string()),
    result: z.enum(RESULTS),
    exitCode: z.int().optional(),
    durationMs: z.int().nonnegative(),
    output: z.string(),
    doubt: z.enum(DOUBTS).optional(),
  }),
  "lessons-remove": z.object({ project, lesson: sequence }),
  "lessons-export": z.object({ project, lessons: z.array(sequence) }),
};

export type Kind = keyof typeof REQUESTS;
export type Asked<Of extends Kind> = z.infer<(typeof REQUESTS)[Of]>;
export type ReadOnly = z.infer<typeof readOnly>;
/** A session's receipts from a prompt up to the moment before the verifier starts. */
export type Ticket = z.infer<typeof ticket>;

export type Signed = { sequence: number };

export type Replies = {
  "lessons-session": { isSealed: boolean };
  /** `taint` is a call that wrote untrusted content since the user last trusted the project. */
  "lessons-waiting": { ticket?: Ticket; taint?: number };
  "lessons-verification": Signed & { learned: number; confirmed: number; doubt?: Doubt };
  "lessons-remove": Signed;
  "lessons-export": Signed;
};
