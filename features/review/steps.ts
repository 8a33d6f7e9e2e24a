// The recorded changes, each as a step from one version of a file to the next, and the ways that they make.
import { grouped } from "../../common/grouped.ts";
import type { FileChange } from "../../receipt/types.ts";
import type { SessionLook } from "../../store/queries/review.ts";
import { ABSENT, type Version, versionOf } from "./version.ts";

export interface FileState {
  path: string;
  version: Version;
}

export interface Step {
  /** The two paths differ for a rename. */
  from: FileState;
  to: FileState;
  /** Only a call's step is the agent's work. `git` is a checkout or the like that a call ran. */
  by: "call" | "git" | "no-call";
  look: SessionLook;
}

export const keyOf = ({ path, version }: FileState): string => `${version}\0${path}`;

/** A call that may have stopped working long before is no proof. */
export const isByCall = ({ calls, unsure }: SessionLook): boolean => calls.length > 0 && !unsure;

/** Bytes that are not UTF-8 all read as this, so two such paths can't be told apart. */
const UNREADABLE = "\ufffd";

function stepsOf(look: SessionLook): Step[] {
  function stepsOfChange({ path, from = path, before, after, restored }: FileChange): Step[] {
    const by = !isByCall(look) ? "no-call" : restored ? "git" : "call";
    const source = { path: from, version: versionOf(before) };
    const ends = [{ path, version: versionOf(after) }, ...(from === path ? [] : [{ path: from, version: ABSENT }])];
    return ends.filter((to) => !to.path.includes(UNREADABLE)).map((to) => ({ from: source, to, by, look }));
  }
  return look.found?.changes.flatMap(stepsOfChange) ?? [];
}

export class Steps {
  readonly #byEnd: Map<string, Step[]>;
  readonly #byPath: Map<string, Step[]>;
  readonly #byLook: Map<SessionLook, Step[]>;

  /** `looks` are in order. */
  constructor(looks: SessionLook[]) {
    const steps = looks.flatMap(stepsOf);
    this.#byEnd = grouped(steps, ({ to }) => keyOf(to));
    this.#byPath = grouped(steps, ({ to }) => to.path);
    this.#byLook = grouped(steps, ({ look }) => look);
  }

  endingIn = (state: FileState): Step[] => this.#byEnd.get(keyOf(state)) ?? [];
  atPath = (path: string): Step[] => this.#byPath.get(path) ?? [];
  inLook = (look: SessionLook): Step[] => this.#byLook.get(look) ?? [];

  /** Whether the recorder ever saw the file so, also as it was before a session began. */
  knows(state: FileState): boolean {
    return this.atPath(state.path).some(({ from, to }) => [from, to].map(keyOf).includes(keyOf(state)));
  }

  /** The calls' steps on every unbroken way, forward in time, from a start to `end`. None if there is no such way. */
  trace(isStart: (state: FileState) => boolean, end: FileState): Step[] {
    const leading = new Set<Step>();
    /** For each state, the receipt before which its steps have been taken. */
    const searched = new Map<string, number>();
    const open = [{ state: end, before: Number.POSITIVE_INFINITY }];
    for (const { state, before } of open) {
      if ((searched.get(keyOf(state)) ?? 0) >= before) continue;
      searched.set(keyOf(state), before);
      for (const step of this.endingIn(state).toReversed()) {
        if (step.by !== "call" || step.look.sequence >= before || leading.has(step)) continue;
        leading.add(step);
        open.push({ state: step.from, before: step.look.sequence });
      }
    }
    const reached = new Set<string>();
    return [...leading]
      .sort((one, other) => one.look.sequence - other.look.sequence)
      .filter(({ from, to }) => (isStart(from) || reached.has(keyOf(from))) && reached.add(keyOf(to)));
  }
}
