import { LIMITS } from "./limits.ts";

const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNPRONOUNCEABLE = /[a-z]{24}|[b-df-hj-np-tv-xz]{6}|[B-DF-HJ-NP-TV-XZ]{6}/;
/** Pairs of letters that words hardly have. */
const RARE_PAIRS =
  /q[a-km-tv-z]|j[b-df-hj-np-rtvx-z]|[cfghkmptvwyz]j|[bcdfghjkmpvwyz][qxz]|v[bcdfghkmnptvw]|x[bdfgjknqrvwz]|z[bcdfgkmnprstv]|[bcfghkpw]v|[fhkpw][bgkw]|[bgk][cf]|iy|uu|yy|[a-z][A-Z]{2}[a-z]/g;
const NUMBERED_TERM =
  /^[A-Za-z_.-]{0,40}(?:sha-?(?:1|256|384|512)|md5|utf-?(?:8|16)|base(?:32|64)|(?:int|float)(?:8|16|32|64)|oauth[12]|(?:aes|[hre]s)-?256|x509|25519|[_.-]v\d|pkcs\d\d?|pbkdf2|argon2)[A-Za-z_.-]{0,40}$/i;
const SHORTEST_RANDOM = 6;

/** Whether a value reads as generated: it falls into pieces too short to be words, or can't be pronounced. */
export function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM) return false;
  const sample = value.slice(0, LIMITS.sampledValue);
  let pieces = 0;
  let characters = 0;
  let breaksInsideWords = 0;
  for (const word of sample.split(/[^A-Za-z\d]+/)) {
    const count = word.match(PIECES)?.length ?? 0;
    pieces += count;
    characters += word.length;
    breaksInsideWords += Math.max(0, count - 1);
  }
  if (breaksInsideWords >= 3 && characters / pieces < 3.3) return true;
  const capitals = sample.replace(/[^A-Z]/g, "").length / characters;
  if (breaksInsideWords >= 4 && capitals > 0.33 && capitals < 0.9 && characters / pieces < 4.5) return true;
  const rarePairs = sample.match(RARE_PAIRS)?.length ?? 0;
  if (rarePairs >= Math.max(2, characters / 10)) return true;
  // A short word has less to show.
  if (characters <= 12 && breaksInsideWords >= 2 && (rarePairs > 0 || characters / pieces < 2.8)) return true;
  return UNPRONOUNCEABLE.test(sample) || /\d[a-z]+\d+[a-z]+\d|\d[A-Z]+\d+[A-Z]+\d/.test(sample);
}

/** Whether a value is one word that nobody would take for a name: random, or letters with digits. */
export function looksOpaque(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || /\s/.test(value)) return false;
  return (/[A-Za-z][^A-Za-z\d]?\d|\d[A-Za-z]/.test(value) && !NUMBERED_TERM.test(value)) || looksRandom(value);
}
