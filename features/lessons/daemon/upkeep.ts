// How lessons end: forgotten with their receipts, retired as harmful, removed, or exported.

import { Refusal } from "../../../common/errors.ts";
import type { Origin } from "../../../daemon/chain/draft.ts";
import { rangesOf } from "../../../receipt/ranges.ts";
import type { Range } from "../../../receipt/types.ts";
import { derivedSince } from "../../../store/queries/lessons.ts";
import { erase } from "../../erasure/index.ts";
import { Experiment } from "../experiment.ts";
import { LIMITS } from "../limits.ts";
import type { Asked, Signed } from "../protocol.ts";
import { evidenceOf, recordsOf } from "../read-records.ts";
import type { LessonsContext } from "./context.ts";

/** Erases the details of all that rests on these receipts, at whatever remove, and the index that has their words. */
export async function forgetDerived(
  { daemon: { store, pipeline }, finder }: LessonsContext,
  ranges: Range[],
): Promise<void> {
  finder.beginForgetting(ranges);
  const derived = new Set<number>();
  let touchesIndex = false;
  // A receipt cites only earlier ones, so one pass in order finds them all.
  for (const { sequence, event, cites } of await derivedSince(store, ranges)) {
    const isNamed = finder.isForgotten(sequence);
    if (!isNamed && !cites.some((cited) => derived.has(cited) || finder.isForgotten(cited))) continue;
    if (!isNamed) derived.add(sequence);
    touchesIndex ||= event === "lesson";
  }
  if (touchesIndex) await finder.discard();
  // The latest go first: after a crash, what is left still leads back to the receipts that were named.
  for (const due = [...derived]; due.length > 0; ) {
    await erase({ pipeline, store }, "forget", rangesOf(due.splice(-LIMITS.erasuresPerReceipt)));
  }
}

/** Only the lessons that matched in a session can have been moved by its latest result. */
export async function retireHarmful(context: LessonsContext, project: string, session: string): Promise<void> {
  const { daemon, finder } = context;
  const closed = await finder.closed();
  const matched = (await recordsOf(daemon.store, "recall", { session })).flatMap(({ facts }) => facts.matched);
  const open = new Set(matched.filter((lesson) => !closed.includes(lesson)));
  if (open.size === 0) return;
  const experiment = new Experiment(await evidenceOf(daemon.store, project));
  for (const lesson of open) {
    if (experiment.of(lesson).finding !== "harmful") continue;
    await context.sign("lesson-retired", { project, lesson, reason: "harmful" });
    finder.outdate();
  }
}

async function checkLessons({ daemon: { store } }: LessonsContext, project: string, among: number[]): Promise<void> {
  const found = await recordsOf(store, "lesson", { project, among });
  if (found.filter(({ facts }) => facts.lesson === undefined).length === new Set(among).size) return;
  throw new Refusal("bad-event", "The project has no such lesson.");
}

export async function removeLesson(
  context: LessonsContext,
  { project, lesson }: Asked<"lessons-remove">,
  origin: Origin,
): Promise<Signed> {
  await checkLessons(context, project, [lesson]);
  context.finder.outdate();
  return { sequence: await context.sign("lesson-retired", { project, lesson, reason: "removed" }, { origin }) };
}

export async function noteExport(
  context: LessonsContext,
  { project, lessons }: Asked<"lessons-export">,
  origin: Origin,
): Promise<Signed> {
  await checkLessons(context, project, lessons);
  context.finder.outdate();
  return { sequence: await context.sign("lessons-exported", { project, exported: lessons }, { origin }) };
}
