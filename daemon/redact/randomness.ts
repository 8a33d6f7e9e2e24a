import { asciiTable } from "../../common/ascii-table.ts";
import { LIMITS } from "./limits.ts";

const UNPRONOUNCEABLE = /[a-z]{24}|[b-df-hj-np-tv-xz]{6}|[B-DF-HJ-NP-TV-XZ]{6}/;
/** Pairs of letters that words hardly have. */
const RARE_PAIRS =
  /q[a-km-tv-z]|j[b-df-hj-np-rtvx-z]|[cfghkmptvwyz]j|[bcdfghjkmpvwyz][qxz]|v[bcdfghkmnptvw]|x[bdfgjknqrvwz]|z[bcdfgkmnprstv]|[bcfghkpw]v|[fhkpw][bgkw]|[bgk][cf]|iy|uu|yy|[a-z][A-Z]{2}[a-z]/g;
const NUMBERED_TERM =
  /^[A-Za-z_.-]{0,40}(?:sha-?(?:1|256|384|512)|md5|utf-?(?:8|16)|base(?:32|64)|(?:int|float)(?:8|16|32|64)|oauth[12]|(?:aes|[hre]s)-?256|x509|25519|[_.-]v\d|pkcs#?\d\d?|latin-?1|pbkdf2|argon2)[A-Za-z_.-]{0,40}$/i;
const LONG_TOKEN = /^[\w+/=.~-]{24,}$/;
const ID_OR_FILE = /^[a-z]{2,8}_[A-Za-z\d]+$|\.[a-z]{2,4}$/;
const SHORTEST_RANDOM = 6;

const LOWER = asciiTable(/[a-z]/);
const UPPER = asciiTable(/[A-Z]/);
const DIGIT = asciiTable(/\d/);

/** A piece is a word, an acronym or a number: `parseHTML5Page` has four. */
function countPieces(text: string): Record<"characters" | "pieces" | "breaksInsideWords" | "capitals", number> {
  const counts = { characters: 0, pieces: 0, breaksInsideWords: 0, capitals: 0 };
  let previous: Uint8Array | undefined;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const current = LOWER[code] ? LOWER : UPPER[code] ? UPPER : DIGIT[code] ? DIGIT : undefined;
    if (current) {
      const startsWord = current === UPPER && index + 1 < text.length && LOWER[text.charCodeAt(index + 1)];
      const startsPiece = startsWord || (current !== previous && !(current === LOWER && previous === UPPER));
      counts.characters++;
      if (current === UPPER) counts.capitals++;
      if (startsPiece) counts.pieces++;
      if (startsPiece && previous) counts.breaksInsideWords++;
    }
    previous = current;
  }
  return counts;
}

/** Whether a value reads as generated: it falls into pieces too short to be words, or can't be pronounced. */
export function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM) return false;
  const sample = value.slice(0, LIMITS.sampledValue);
  const { characters, pieces, breaksInsideWords, capitals } = countPieces(sample);
  if (breaksInsideWords >= 3 && characters / pieces < 3.3) return true;
  const capitalShare = capitals / characters;
  if (breaksInsideWords >= 4 && capitalShare > 0.33 && capitalShare < 0.9 && characters / pieces < 4.5) return true;
  const rarePairs = sample.match(RARE_PAIRS)?.length ?? 0;
  if (rarePairs >= Math.max(2, characters / 10)) return true;
  // A short word has less to show.
  if (characters <= 12 && breaksInsideWords >= 2 && (rarePairs > 0 || characters / pieces < 2.8)) return true;
  return UNPRONOUNCEABLE.test(sample) || /\d[a-z]+\d+[a-z]+\d|\d[A-Z]+\d+[A-Z]+\d/.test(sample);
}

/** Whether a value that looks random does so only by its acronyms, as `NSHTTPURLResponse` does. */
export function isMostlyWords(value: string): boolean {
  const sample = value.slice(0, LIMITS.sampledValue);
  const inWords = sample.match(/[A-Z]?[a-z]{4,}|[A-Z]{5,}|[a-z]{2,}[._-]/g)?.join("").length ?? 0;
  return inWords > 0.7 * sample.length && !/\d[A-Za-z]+\d/.test(sample) && /[A-Z._-]/.test(sample);
}

/** Whether a value that looks random has the common letters and the few digits of a name such as `xmlRMutexPtr`. */
export function mayBeAbbreviations(value: string): boolean {
  const count = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  const unusual = 2 * count(/[jkqvwyz]/gi) + 2 * count(/\d[a-z]/gi) + count(/[a-z][A-Z]/g);
  return unusual + 2 <= count(/[aeinorst]/gi) + count(/[a-z](?=[a-z])/g);
}

/** Whether a value is long, random and in both letter cases, as keys are and most ids and hashes are not. */
export function looksGenerated(value: string): boolean {
  const sample = value.slice(0, LIMITS.sampledValue);
  if (!LONG_TOKEN.test(sample) || ID_OR_FILE.test(sample)) return false;
  const { characters, pieces, capitals } = countPieces(sample);
  if (capitals < 0.12 * characters || !/[a-z]/.test(sample)) return false;
  // Random letters and digits fall into pieces of about two characters. Names in code have three or more.
  const pieceLength = characters / pieces;
  return (
    pieceLength < 2.6 || (pieceLength < 3.6 && (sample.match(RARE_PAIRS)?.length ?? 0) >= 2 && !isMostlyWords(sample))
  );
}

/** Whether a value is one word that nobody would take for a name: random, or letters with digits. */
export function looksOpaque(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || /\s/.test(value)) return false;
  return (/[A-Za-z][^A-Za-z\d]?\d|\d[A-Za-z]/.test(value) && !NUMBERED_TERM.test(value)) || looksRandom(value);
}
