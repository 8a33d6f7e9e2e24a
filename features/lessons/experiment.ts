// Whether lessons help: the arms of one project, compared by session.
import { type Interval, intervalOf } from "./interval.ts";
import { LIMITS } from "./limits.ts";
import { type Arm, CHEATS, type LessonsRecord } from "./records.ts";

export type Finding = "helpful" | "harmful" | "no-clear-effect" | "too-little-data";

/** Each arm's mean, which is null for an arm with no session, and the interval for how they compare. */
export type Comparison = Record<Arm, number | null> & Interval;

export interface Measurement {
  finding: Finding;
  sessions: Record<Arm, number>;
  /** The share of a session's runs that passed. The interval is for the difference, with lessons less without. */
  pass_rate: Comparison;
  /** Geometric means. The interval is for the ratio, with lessons over without. */
  calls_to_pass: Comparison;
}

/** Of one project, each oldest first. */
export interface Evidence {
  sessions: LessonsRecord<"lessons-session">[];
  recalls: LessonsRecord<"recall">[];
  verifications: LessonsRecord<"verification">[];
  exports: LessonsRecord<"lessons-exported">[];
}

/** One session, from the run on in which the lesson first matched. Its runs are alike, so together they count once. */
interface SessionResult {
  arm: Arm;
  holdout: number;
  passRate: number;
  /** The logarithm of the calls to the first pass, scaled to run from 0 to 1. */
  effort: number;
}

const EFFORT_SCALE = Math.log(LIMITS.mostCalls);

function hasPassed({ facts: { result, doubt } }: LessonsRecord<"verification">): boolean {
  return result === "passed" && !(doubt && CHEATS.includes(doubt));
}

function compare(outcomes: SessionResult[], measure: "passRate" | "effort", errorRate: number): Comparison {
  const mean = (arm: Arm): number | null => {
    const inArm = outcomes.filter((outcome) => outcome.arm === arm);
    return inArm.length === 0 ? null : inArm.reduce((sum, outcome) => sum + outcome[measure], 0) / inArm.length;
  };
  const trials = outcomes.map((outcome) => ({
    isTreated: outcome.arm === "lessons",
    chance: 1 - outcome.holdout,
    outcome: outcome[measure],
  }));
  return { lessons: mean("lessons"), holdout: mean("holdout"), ...intervalOf(trials, errorRate) };
}

/** Passing comes first: calls decide only where the pass rate does not. */
function findingOf(sessions: Measurement["sessions"], passRate: Interval, effort: Interval): Finding {
  if (Math.min(sessions.lessons, sessions.holdout) < LIMITS.sessionsPerArm) return "too-little-data";
  if (passRate.low > 0) return "helpful";
  if (passRate.high < 0 || effort.low > 0) return "harmful";
  return effort.high < 0 ? "helpful" : "no-clear-effect";
}

function measure(outcomes: SessionResult[], errorRate: number): Measurement {
  const heldOut = outcomes.filter(({ arm }) => arm === "holdout").length;
  const sessions = { lessons: outcomes.length - heldOut, holdout: heldOut };
  const passRate = compare(outcomes, "passRate", errorRate / 2);
  const effort = compare(outcomes, "effort", errorRate / 2);
  const calls = (scaled: number): number => Math.exp(scaled * EFFORT_SCALE);
  return {
    finding: findingOf(sessions, passRate, effort),
    sessions,
    pass_rate: passRate,
    calls_to_pass: {
      lessons: effort.lessons === null ? null : calls(effort.lessons),
      holdout: effort.holdout === null ? null : calls(effort.holdout),
      low: calls(effort.low),
      high: calls(effort.high),
    },
  };
}

/** These sum to 1 over all ranks from 0, so lessons can keep coming without using up the error rate. */
function shareOfRank(rank: number): number {
  return 1 / Math.log2(rank + 2) - 1 / Math.log2(rank + 3);
}

/** By session, the first run in which something matched. */
type FirstMatches = Map<string | null, number>;

export class Experiment {
  readonly #sessions = new Map<string | null, LessonsRecord<"lessons-session">>();
  readonly #verifications = new Map<string | null, LessonsRecord<"verification">[]>();
  readonly #anyMatch: FirstMatches = new Map();
  /** `rank` is the order in which lessons first matched, which no outcome has a say in. */
  readonly #lessons = new Map<number, { rank: number; matches: FirstMatches }>();
  readonly #exportedAt = new Map<number, number>();

  constructor({ sessions, recalls, verifications, exports }: Evidence) {
    for (const record of sessions) this.#sessions.set(record.session, record);
    for (const record of verifications) {
      const ofSession = this.#verifications.get(record.session) ?? [];
      this.#verifications.set(record.session, ofSession);
      ofSession.push(record);
    }
    for (const { session, facts } of recalls) {
      if (!this.#anyMatch.has(session)) this.#anyMatch.set(session, facts.run);
      for (const id of facts.matched) {
        const lesson = this.#lessons.get(id) ?? { rank: this.#lessons.size, matches: new Map() };
        this.#lessons.set(id, lesson);
        if (!lesson.matches.has(session)) lesson.matches.set(session, facts.run);
      }
    }
    for (const { sequence, facts } of exports.toReversed()) {
      for (const id of facts.exported) this.#exportedAt.set(id, sequence);
    }
  }

  /** Over the sessions in which any lesson matched: in the others, the arms are treated alike. */
  overall(): Measurement {
    return measure(this.#outcomes(this.#anyMatch), LIMITS.errorRate / 2);
  }

  of(lesson: number): Measurement {
    const { rank = 0, matches = new Map() } = this.#lessons.get(lesson) ?? {};
    return measure(this.#outcomes(matches, this.#exportedAt.get(lesson)), (LIMITS.errorRate / 2) * shareOfRank(rank));
  }

  isExported(lesson: number): boolean {
    return this.#exportedAt.has(lesson);
  }

  #outcomes(matches: FirstMatches, before = Number.POSITIVE_INFINITY): SessionResult[] {
    const outcomes: (SessionResult & { began: number })[] = [];
    for (const [id, firstRun] of matches) {
      const session = this.#sessions.get(id);
      // A session whose arm was not left to chance is no evidence.
      if (!session || session.facts.holdout <= 0 || session.facts.holdout >= 1) continue;
      const verified = this.#verifications.get(id)?.filter((one) => one.facts.run >= firstRun && one.sequence < before);
      const runs = [...new Map(verified?.map((record) => [record.facts.run, record])).values()];
      if (runs.length === 0) continue;
      const firstPass = runs.findIndex(hasPassed);
      const calls = runs.slice(0, firstPass + 1).reduce((sum, { facts }) => sum + facts.calls, 0);
      outcomes.push({
        began: session.sequence,
        arm: session.facts.arm,
        holdout: session.facts.holdout,
        passRate: runs.filter(hasPassed).length / runs.length,
        effort: firstPass < 0 ? 1 : Math.min(1, Math.log(Math.max(1, calls)) / EFFORT_SCALE),
      });
    }
    return outcomes.sort((one, other) => one.began - other.began);
  }
}
