import { createHash } from "node:crypto";

const VOCABULARY = 3000;

/** The same for the same seed. Words follow Zipf's law, so that the commonest is in most prompts. */
export function promptOf(seed: string, words: number): string {
  const draws = createHash("shake128", { outputLength: 2 * words })
    .update(seed)
    .digest();
  return Array.from(
    { length: words },
    (_, at) => `word${Math.floor(VOCABULARY ** (draws.readUInt16BE(2 * at) / 2 ** 16))}x`,
  ).join(" ");
}

export const promptOfLesson = (index: number): string => promptOf(`lesson ${index}`, 4 + (index % 20));
