import { LIMITS } from "./limits.ts";
import { COLOUR, type Encoding, type Rule, type Span, sticky } from "./scan.ts";

const ENTITIES: Record<string, string> = { "&quot;": '"', "&#34;": '"', "&#39;": "'", "&amp;": "&" };

const ENCODINGS: readonly Encoding[] = [
  {
    anchors: Array.from("0123456789mK", (next) => `\x1b[${next}`).concat("u001b[", "x1b[", "\\033[", "\\e[", "^[["),
    pattern: new RegExp(COLOUR, "g"),
  },
  {
    anchors: [
      "%3D",
      "%3A",
      "%253",
      "%2F",
      "%2B",
      "%20",
      "u003d",
      "u0022",
      "u0027",
      "u003e",
      ":\\/",
      ":\\\\/",
      ":\\\\\\\\",
      "&quot;",
      "&#3",
    ],
    pattern: /%(?:25){0,2}[2-7][\da-fA-F]|%0[aAdD]|\\{1,16}(?:u00[2-7][\da-fA-F]|\/)|&(?:quot|#34|#39|amp);/g,
    decode: (encoded) =>
      encoded.endsWith("/") ? "/" : (ENTITIES[encoded] ?? String.fromCharCode(Number.parseInt(encoded.slice(-2), 16))),
  },
];

const LINE_BEFORE = sticky`(?<=([^\n]{0,${LIMITS.decodedReach}}))`;
const LINE_AFTER = sticky`[^\n]{0,${LIMITS.decodedReach}}`;

/** These rules mask nothing. They note the lines that are to be searched again. */
export const ENCODING_RULES: readonly Rule[] = ENCODINGS.map((encoding) => ({
  anchors: encoding.anchors,
  read(scan, at) {
    scan.encoded ??= new Map();
    const stretches = scan.encoded.get(encoding) ?? [];
    scan.encoded.set(encoding, stretches);
    const last = stretches.at(-1);
    if (last && at - last[1] < LIMITS.decodedReach) {
      // Where the encoding is dense, a long stride saves a visit to each line.
      last[1] = scan.skip(LINE_AFTER, Math.min(scan.text.length, at + LIMITS.decodedReach));
      return at + LIMITS.decodedReach;
    }
    stretches.push([at - (scan.match(LINE_BEFORE, at)?.[1]?.length ?? 0), scan.skip(LINE_AFTER, at)]);
    return at;
  },
}));

export function decoded(text: string, { pattern, decode }: Encoding): string {
  return decode ? text.replace(pattern, decode) : text.replace(pattern, "");
}

/** Moves sorted, disjoint spans of the decoded text to where they stand in the text as written. */
export function placeInOriginal(spans: Span[], original: string, offset: number, encoding: Encoding): void {
  const matches = original.matchAll(encoding.pattern);
  let next = matches.next().value;
  let shift = 0;
  const locate = (position: number, isStart: boolean): number => {
    while (next) {
      const width = encoding.decode?.(next[0]).length ?? 0;
      const decodedAt = next.index - shift;
      // A colour code at either edge of a secret stays outside the mask.
      if (isStart ? decodedAt + width > position : decodedAt >= position) break;
      shift += next[0].length - width;
      next = matches.next().value;
    }
    return offset + position + shift;
  };
  for (const span of spans) {
    span.start = locate(span.start, true);
    span.end = locate(span.end, false);
    // The quotes around a name may have been encoded ones.
    if (encoding.decode) span.quote = "";
  }
}

/** Undoes the percent-encoding of ASCII, so that a password is the same value in a URL as out of it. */
export function percentDecoded(value: string): string {
  if (!value.includes("%")) return value;
  return value.replace(/%([0-7][\da-fA-F])/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
