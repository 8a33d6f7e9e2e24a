import t from "tap";
import { type Evidence, Experiment } from "../experiment.ts";
import { intervalOf } from "../interval.ts";

const LESSONS = 12;
const HOLDOUT = 0.2;

function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b9) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

interface Planted {
  passRate?: number;
  calls?: number;
}

/**
 * Yields the experiment at each look. A session's runs share its ease and its pace, and the project gets easier with
 * time. Lesson 0 matches in half of the sessions, and has the planted effect; each other matches in a fifth.
 */
function* simulate(seed: number, sessions: number, looks: number, { passRate = 0, calls = 1 }: Planted = {}) {
  const random = seeded(seed);
  const evidence: Evidence = { sessions: [], recalls: [], verifications: [], exports: [] };
  let sequence = 0;
  for (let count = 1; count <= sessions; count += 1) {
    const record = (facts: object): any => ({ sequence: ++sequence, session: `${count}`, facts });
    const arm = random() < HOLDOUT ? "holdout" : "lessons";
    const matched = [...Array(LESSONS).keys()].filter((lesson) => random() < (lesson === 0 ? 0.5 : 0.2));
    const isAffected = arm === "lessons" && matched.includes(0);
    const ease = (random() < 0.5 ? 0.05 : 0.6) + (0.1 * count) / sessions + (isAffected ? passRate : 0);
    const pace = (5 + 40 * random()) * (isAffected ? calls : 1);
    evidence.sessions.push(record({ arm, holdout: HOLDOUT }));
    if (matched.length > 0) evidence.recalls.push(record({ run: sequence, matched }));
    for (let runs = 1 + Math.floor(8 * random()); runs > 0; runs -= 1) {
      const result = random() < ease ? "passed" : "failed";
      evidence.verifications.push(record({ run: sequence, result, calls: Math.ceil(pace * (0.5 + random())) }));
    }
    if (count % (sessions / looks) === 0) yield new Experiment(evidence);
  }
}

const seeds = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

t.test("where nothing helps, at most 5% of trials ever claim that something does, or that it harms", async (t) => {
  const claims = (experiment: Experiment) =>
    [experiment.overall(), ...[...Array(LESSONS).keys()].map((lesson) => experiment.of(lesson))].some(
      ({ finding }) => finding === "helpful" || finding === "harmful",
    );
  const fooled = seeds(100).filter((seed) => [...simulate(seed, 300, 6)].some(claims));
  t.ok(fooled.length <= 5, `${fooled.length} of 100`);
});

t.test("a planted effect is found, with its sign", async (t) => {
  const cases: [Planted, string][] = [
    [{ passRate: 0.3 }, "helpful"],
    [{ calls: 0.25 }, "helpful"],
    [{ passRate: -0.5 }, "harmful"],
  ];
  for (const [planted, finding] of cases) {
    const found = seeds(10).filter((seed) => [...simulate(seed, 2000, 1, planted)][0].of(0).finding === finding);
    t.ok(found.length >= 9, `${JSON.stringify(planted)}: ${found.length} of 10`);
  }
});

t.test("the interval holds the true difference at every look, in all but its error rate of trials", async (t) => {
  const missed = seeds(100).filter((seed) => {
    const random = seeded(seed);
    const trials = Array.from({ length: 300 }, (_, at) => {
      // The share that is held out changes just as the work gets easier.
      const [chance, ease] = at < 150 ? [0.5, 0.1] : [0.9, 0.7];
      const isTreated = random() < chance;
      return { isTreated, chance, outcome: Number(random() < ease + (isTreated ? 0.2 : 0)) };
    });
    return seeds(15).some((look) => {
      const { low, high } = intervalOf(trials.slice(0, look * 20), 0.1);
      return low > 0.2 || high < 0.2;
    });
  });
  t.ok(missed.length <= 10, `${missed.length} of 100`);
});

t.test("a few sessions are too little data, however they went", async (t) => {
  t.match([...simulate(1, 20, 1, { passRate: 1 })][0].overall(), { finding: "too-little-data" });
  t.match(new Experiment({ sessions: [], recalls: [], verifications: [], exports: [] }).of(1), {
    finding: "too-little-data",
    pass_rate: { lessons: null },
  });
});
