// What a prompt is about, as a set of words, and how alike two such sets are.
import { MASKS } from "../../../daemon/redact/mask.ts";
import { LIMITS } from "../limits.ts";

/** Words of any sentence, and of any request to a coding agent. Two prompts that share only these share nothing. */
const EMPTY_WORDS = new Set(
  `a about above after again all also am an and another any anything are aren as at back be because been before being
  below both but by can cannot could couldn did didn do does doesn doing don done down each else even ever every
  everything few for from further had has hasn have having he her here him his how however if in instead into is isn it
  its just ll like may maybe me might more most much must my no nor not now of off ok okay on once one only onto or other
  our out over own per re really same she should shouldn since so some something still such than that the their them
  then there these they thing things this those through to too under until up upon us ve very via was wasn we well were
  what when where whether which while who why will with within without won would yes yet you your
  add added adding ahead bug bugs change changed changes check code continue create current ensure file files fix fixed
  fixes fixing get getting give go going good hello help hey hi implement issue keep know let look make makes making
  need needs new next please problem proceed project put repo repository run running runs see set show sure take task
  tell thank thanks think time try update use used using want way work working works write`.split(/\s+/),
);

/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function split(run: string): string[] {
  if (!UNSPACED.test(run)) return [run];
  return Array.from(new Intl.Segmenter("en", { granularity: "word" }).segment(run), ({ segment }) => segment);
}

/** `text` is redacted already. */
export function wordsOf(text: string): string[] {
  const plain = text
    .replace(MASKS, " ")
    .normalize("NFKC")
    .replace(/(?<=\p{Ll})(?=\p{Lu}\p{Ll})/gu, " ")
    .toLowerCase();
  const words = (plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .flatMap(split)
    .filter((word) => word.length > 1 && word.length <= LIMITS.wordLength && /\p{L}/u.test(word));
  return [...new Set(words)].filter((word) => !EMPTY_WORDS.has(word)).slice(0, LIMITS.promptWords);
}

/** Takes off English endings, so that `migrations`, `migrating` and `migrate` meet. */
function stemOf(word: string): string {
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=...)(?:ing|ed|(?<=...t)ion|e)$/, "")
    .replace(/(?<=..)([^aeiou\d])\1$/, "$1");
}

export function stemsOf(words: readonly string[]): string[] {
  return [...new Set(words.map(stemOf))];
}

/** Whether two prompts with these stems ask for much the same. */
export function areAlike(one: readonly string[], other: readonly string[]): boolean {
  const shared = one.filter((stem) => other.includes(stem)).length;
  const needed = shared === 1 ? LIMITS.similarityOfOneWord : LIMITS.similarity;
  return shared / Math.sqrt(one.length * other.length) >= needed;
}
