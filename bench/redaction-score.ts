// Scores redaction on the model-labelled set: `npx tsx bench/redaction-score.ts [--set DIR] [--redactor FILE] [--list]`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { builtFile } from "../common/package.ts";
import * as current from "../daemon/redact/redactor.ts";
import { type Case, readCases } from "./redaction-cases.ts";

const SEEDS = 20;
/** A secret counts as stored if this many of its characters in a row are left, or all of a shorter one. */
const TELLING_RUN = 8;

const { values: options } = parseArgs({
  options: {
    set: { type: "string", default: builtFile("../bench/redaction-set") },
    redactor: { type: "string" },
    list: { type: "boolean" },
  },
});
const build: typeof current = options.redactor ? await import(pathToFileURL(options.redactor).href) : current;
const redactor = build.createRedactor();

function keepsSecret({ input, secrets }: Case): boolean {
  const output = JSON.stringify(redactor.value(input)).replace(/\[REDACTED:[a-z\d-]+\]/g, "\0");
  return secrets.some((secret) => {
    const run = Math.min(TELLING_RUN, secret.length);
    const starts = Array.from({ length: secret.length - run + 1 }, (_, start) => start);
    return starts.some((start) => output.includes(secret.slice(start, start + run)));
  });
}

const isChanged = ({ input }: Case): boolean => redactor.value(input) !== input;

function score(title: string, file: string, isWrong: (one: Case) => boolean): void {
  const text = readFileSync(join(options.set, file), "utf8");
  const cases = Array.from({ length: SEEDS }, (_, seed) => readCases(text, seed)).flat();
  const wrong = cases.filter(isWrong);
  const share = (part: Case[], all: Case[]): string =>
    `${(part.length / SEEDS).toFixed(1)} of ${all.length / SEEDS} (${((100 * part.length) / all.length).toFixed(1)}%)`;
  console.log(`${title}: ${share(wrong, cases)}`);
  for (const group of new Set(cases.map((one) => one.group))) {
    const inGroup = (one: Case): boolean => one.group === group;
    console.log(`  ${group}: ${share(wrong.filter(inGroup), cases.filter(inGroup))}`);
  }
  if (!options.list) return;
  for (const template of new Set(wrong.map((one) => one.template))) {
    const seeds = wrong.filter((one) => one.template === template).length;
    console.log(`  ${seeds} of ${SEEDS} seeds: ${JSON.stringify(template)}`);
  }
}

score("Secrets stored", "secrets.txt", keepsSecret);
score("Harmless texts changed", "harmless.txt", isChanged);
