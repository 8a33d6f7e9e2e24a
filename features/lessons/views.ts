// Lessons and their measured effect, for a terminal.

import { columns, counted, printable, shortened, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { LIMITS } from "./limits.ts";
import type { Finding, LessonOverview, Measurement, ProjectOverview } from "./overview.ts";
import { citation } from "./wording.ts";

const TEXT_WIDTH = 160;

const FINDINGS: Record<Finding, string> = {
  helpful: "helpful",
  harmful: "harmful",
  "no-clear-effect": "no clear effect yet",
  "too-little-data": "too little data",
};

export const headingOf = ({ folder, project }: ProjectOverview): string => styled("bold", printable(folder ?? project));

export function listOf({ lessons }: ProjectOverview): string[] {
  if (lessons.length === 0) return ["No lessons yet. They come from runs that the verifier passed."];
  const rows = lessons.map(({ id, state, witnesses, worth, text }) => [
    `${id}`,
    state,
    `${witnesses.length}`,
    FINDINGS[worth.finding],
    shortened(printable(text), TEXT_WIDTH),
  ]);
  return columns([["ID", "STATE", "RUNS", "WORTH", "LESSON"], ...rows]);
}

function measurementRow(
  name: string,
  { finding, sessions, pass_rate: passRate, calls_to_pass: calls }: Measurement,
): string[] {
  const both = (arms: Measurement["pass_rate"], show: (value: number) => string): string =>
    [arms.lessons, arms.holdout].map((value) => (value === null ? "-" : show(value))).join(" / ");
  const points = (value: number): string =>
    (value * 100).toLocaleString("en", { maximumFractionDigits: 1, signDisplay: "exceptZero" });
  const times = (value: number): string => `×${value.toLocaleString("en", { maximumSignificantDigits: 3 })}`;
  const hasInterval = finding !== "too-little-data";
  return [
    name,
    `${sessions.lessons} / ${sessions.holdout}`,
    both(passRate, (value) => `${Math.round(value * 100)}%`),
    hasInterval ? `${points(passRate.low)} to ${points(passRate.high)}` : "",
    both(calls, (value) => value.toFixed(1)),
    hasInterval ? `${times(calls.low)} to ${times(calls.high)}` : "",
    FINDINGS[finding],
  ];
}

function measurementTable(rows: string[][]): string[] {
  return columns([["", "SESSIONS", "PASS RATE", "DIFFERENCE", "CALLS TO PASS", "RATIO", "FINDING"], ...rows]);
}

const LEGEND = [
  "Each pair is with lessons / held out, over the sessions in which the lesson matched and the verifier ran.",
  `All intervals hold together with ${100 - LIMITS.errorRate * 100}% confidence, however often you look. ` +
    `With fewer than ${LIMITS.sessionsPerArm} sessions in an arm there is too little data.`,
];

export function statsOf({ sessions, verifications, overall, lessons }: ProjectOverview): string[] {
  const matched = lessons.filter(({ worth }) => worth.sessions.lessons + worth.sessions.holdout > 0);
  const rows = matched.map(({ id, state, worth }) =>
    measurementRow(`lesson ${id}${state === "active" ? "" : ` (${state})`}`, worth),
  );
  return [
    `${counted(sessions.lessons, "session")} with lessons and ${sessions.holdout} held out, ` +
      `${counted(verifications, "verification")}, ${counted(lessons.length, "lesson")}.`,
    "",
    ...measurementTable([measurementRow("overall", overall), ...rows]),
    "",
    ...LEGEND.map((line) => styled("dim", line)),
  ];
}

export function detailOf({
  id,
  state,
  text,
  teaching,
  learned_at: time,
  cites,
  witnesses,
  worth,
}: LessonOverview): string[] {
  return [
    printable(text),
    "",
    ...columns([
      ["State", state],
      ["Learned", localTime(time)],
      ["Prompt's words", printable(teaching.words.join(" "))],
      ["Rests on receipts", citation(cites)],
      ["Stated in receipts", citation(witnesses)],
    ]),
    "",
    ...measurementTable([measurementRow(`lesson ${id}`, worth)]),
  ];
}
