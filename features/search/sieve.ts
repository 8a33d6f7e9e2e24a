// Between SQL, which passes too much, and reading a call, which takes long.
import { wordsOfCalls } from "../../store/views/receipt-texts.ts";
import type { Sieve } from "../../store/views/text-scan.ts";
import { piecesOf, quickTestOfPath, slowTestOfPath } from "./path-sieve.ts";
import type { Search } from "./search.ts";
import { testsOfWord } from "./word-sieve.ts";

/** The longest words of a pasted text sieve as well as all. */
const SIEVING_WORDS = 16;

const longestOf = (texts: string[]): string[] =>
  [...new Set(texts)].sort((one, other) => other.length - one.length).slice(0, SIEVING_WORDS);

export function sieveFor({ words: all = [], path }: Search): Sieve {
  const words = longestOf(all);
  const ofWords = words.flatMap(testsOfWord);
  const ofPath = path === undefined ? [] : [quickTestOfPath(path), slowTestOfPath(path)];
  return {
    words,
    pieces: path === undefined ? [] : longestOf(["", ...piecesOf(path)]),
    async narrow(database, candidates) {
      const calls = ofPath.reduce((left, test) => left.filter(test), candidates);
      if (calls.length === 0 || words.length === 0) return calls;
      let receipts = await wordsOfCalls(
        database,
        calls.map(({ call }) => call),
        words,
      );
      for (const test of ofWords) {
        const passed = new Set(receipts.filter(test).map(({ call }) => call));
        receipts = receipts.filter(({ call }) => passed.has(call));
      }
      const passed = new Set(receipts.map(({ call }) => call));
      return calls.filter(({ call }) => passed.has(call));
    },
  };
}
