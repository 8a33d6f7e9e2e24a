// Files whose every line knows who wrote it, and the edits that people and agents make to them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "./random.ts";

export const PERSON = "person";

export interface TrueLine {
  text: string;
  /** `PERSON`, or the id of a call. */
  readonly author: string;
}

export interface TrueFile {
  path: string;
  lines: TrueLine[];
}

/** Gives about so many lines that belong together. */
export type Corpus = (random: Random, count: number) => string[];

/** Passages of real files. Two passages may overlap, as when the same thing is written twice. */
export function corpusIn(folder: string, names: RegExp): Corpus {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => names.test(name));
  const lines = files.sort().flatMap((name) => readFileSync(join(folder, name), "utf8").split(/\r?\n/));
  return (random, count) => {
    const start = random.below(lines.length - count);
    return lines.slice(start, start + count);
  };
}

const BOILERPLATE =
  `if err != nil {|return nil, err|}|defer cancel()|t.Parallel()|require.NoError(t, err)|ctx := context.Background()|
|mu.Lock()|defer mu.Unlock()|return nil|i++|log.Println("starting to process the request")`.split("|");

/** Code of which every other line is one of a dozen. */
export const repetitive: Corpus = (random, count) =>
  Array.from({ length: count }, () =>
    random.chance(0.5) ? random.pick(BOILERPLATE).trim() : `v${random.below(300)} := f${random.below(40)}(ctx)`,
  );

interface Editing {
  random: Random;
  author: string;
  files: TrueFile[];
  file: TrueFile;
  at: number;
  write: (count: number) => TrueLine[];
}

const span = (random: Random): number => 1 + random.below(random.pick([2, 6, 20]));

/** A line that is moved or indented keeps its author. One that is changed or copied does not. */
const EDITS: [weight: number, edit: (editing: Editing) => unknown][] = [
  [8, ({ random, file, at, write }) => file.lines.splice(at, 0, ...write(span(random)))],
  [4, ({ random, file, at, write }) => file.lines.splice(at, span(random), ...write(span(random)))],
  [2, ({ random, file, at }) => file.lines.splice(at, span(random))],
  [
    6,
    ({ random, file, at, author }) =>
      file.lines.splice(at, 1, { text: `${file.lines[at]?.text ?? ""} x${random.below(99)}`, author }),
  ],
  [
    1,
    ({ random, file, at }) =>
      file.lines.splice(random.below(file.lines.length), 0, ...file.lines.splice(at, 3 + span(random))),
  ],
  [
    2,
    ({ random, file, at }) => {
      const block = random.chance(0.3) ? file.lines : file.lines.slice(at, at + span(random));
      for (const line of block)
        line.text = line.text.replace(/^\s*(?=\S)/, (indent) => (indent.length > 6 ? "\t" : `${indent}  `));
    },
  ],
  [
    1,
    ({ random, file, files, at, author }) => {
      const { lines } = random.pick(files);
      const start = random.below(lines.length);
      file.lines.splice(
        at,
        0,
        ...lines.slice(start, start + 1 + random.below(5)).map(({ text }) => ({ text, author })),
      );
    },
  ],
  [
    1,
    ({ random, files, write }) =>
      files.push({ path: `src/new-${files.length}.txt`, lines: write(5 + random.below(60)) }),
  ],
];

const WEIGHTED = EDITS.flatMap(([weight, edit]) => Array<typeof edit>(weight).fill(edit));

/** Makes a few edits, mostly to one file. */
export function editFiles(files: TrueFile[], author: string, random: Random, corpus: Corpus): void {
  const write = (count: number): TrueLine[] => corpus(random, count).map((text) => ({ text, author }));
  let file = random.pick(files);
  for (let count = random.pick([1, 1, 2, 5]); count > 0; count -= 1) {
    if (random.chance(0.2)) file = random.pick(files);
    random.pick(WEIGHTED)({ random, author, files, file, at: random.below(file.lines.length + 1), write });
  }
}
