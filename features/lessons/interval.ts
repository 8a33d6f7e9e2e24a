// A confidence sequence for the difference between two randomised arms, by betting. A gambler who bets that the
// difference is above `d` plays a fair game if it is `d`, and by Ville's inequality ever multiplies the stake by 1/α
// with a chance of at most α. So the interval may be looked at after every session.

export interface Trial {
  isTreated: boolean;
  /** The chance that it had of being treated: above 0 and below 1. */
  chance: number;
  /** From 0 to 1. */
  outcome: number;
}

export interface Interval {
  low: number;
  high: number;
}

interface Round {
  /** An unbiased estimate of the difference, from this trial alone. */
  estimate: number;
  /** The estimate could not have been below minus this. At least 1. */
  floor: number;
}

/** The stake is split evenly among gamblers who each risk one of these shares of their wealth on every trial. */
const BOLDNESS = [0.9, 0.6, 0.35, 0.2, 0.1, 0.05, 0.02];
const BISECTIONS = 12;

/** Outcomes are centred on the mean of earlier ones, which lowers the variance and adds no bias. */
function roundsOf(trials: readonly Trial[]): Round[] {
  let sum = 0.5;
  return trials.map(({ isTreated, chance, outcome }, earlier) => {
    const centre = sum / (earlier + 1);
    sum += outcome;
    return {
      estimate: (outcome - centre) / (isTreated ? chance : chance - 1),
      floor: Math.max(centre / chance, (1 - centre) / (1 - chance)),
    };
  });
}

function wealthAgainst(difference: number, rounds: readonly Round[]): number {
  let wealth = 0;
  for (const share of BOLDNESS) {
    let logarithm = 0;
    for (const { estimate, floor } of rounds) {
      logarithm += Math.log1p((share * (estimate - difference)) / (floor + difference));
    }
    wealth += Math.exp(logarithm) / BOLDNESS.length;
  }
  return wealth;
}

/** Wealth falls as the difference rises, so the refuted differences are all those below some point. */
function lowerBound(trials: readonly Trial[], errorRate: number): number {
  const rounds = roundsOf(trials);
  let [refuted, possible] = [-1, 1];
  for (let step = 0; step < BISECTIONS; step += 1) {
    const middle = (refuted + possible) / 2;
    if (wealthAgainst(middle, rounds) >= 1 / errorRate) refuted = middle;
    else possible = middle;
  }
  return refuted;
}

/** For the mean outcome with the treatment, less that without. `trials` are in the order in which they began. */
export function intervalOf(trials: readonly Trial[], errorRate: number): Interval {
  const mirrored = trials.map((trial) => ({ ...trial, outcome: 1 - trial.outcome }));
  return { low: lowerBound(trials, errorRate / 2), high: -lowerBound(mirrored, errorRate / 2) };
}
