import { COLOUR, type Span } from "./scan.ts";

/** Something that hides a secret or its name from the rules until it is decoded. */
export interface Encoding {
  anchors: readonly string[];
  pattern: RegExp;
  decode(encoded: string): string;
  /** Whether the quotes of the decoded text are the ones that were written. */
  keepsQuotes: boolean;
}

const ENTITIES: Record<string, string> = { "&quot;": '"', "&#34;": '"', "&#39;": "'", "&amp;": "&" };

export const ENCODINGS: readonly Encoding[] = [
  {
    anchors: Array.from("0123456789mK", (next) => `\x1b[${next}`).concat("u001b[", "x1b[", "\\033[", "\\e[", "^[["),
    pattern: new RegExp(COLOUR, "g"),
    decode: () => "",
    keepsQuotes: true,
  },
  {
    anchors: ["%3D", "%3A", "%253", "%2F", "%2B", "%20", "u003d", "u0022", "u0027", "u003e", ":\\/", "&quot;", "&#3"],
    pattern: /%(?:25){0,2}[2-7][\da-fA-F]|%0[aAdD]|\\{1,16}(?:u00[2-7][\da-fA-F]|\/)|&(?:quot|#34|#39|amp);/g,
    decode: (encoded) =>
      encoded.endsWith("/") ? "/" : (ENTITIES[encoded] ?? String.fromCharCode(Number.parseInt(encoded.slice(-2), 16))),
    keepsQuotes: false,
  },
];

/** Moves sorted, disjoint spans of the decoded text to where they stand in the text as written. */
export function placeInOriginal(spans: Span[], original: string, encoding: Encoding): void {
  const matches = original.matchAll(encoding.pattern);
  let next = matches.next().value;
  let shift = 0;
  const locate = (position: number, isStart: boolean): number => {
    while (next) {
      const width = encoding.decode(next[0]).length;
      const decodedAt = next.index - shift;
      // A colour code at either edge of a secret stays outside the mask.
      if (isStart ? decodedAt + width > position : decodedAt >= position) break;
      shift += next[0].length - width;
      next = matches.next().value;
    }
    return position + shift;
  };
  for (const span of spans) {
    span.start = locate(span.start, true);
    span.end = locate(span.end, false);
    if (!encoding.keepsQuotes) span.quote = "";
  }
}

/** Undoes the percent-encoding of ASCII, so that a password is the same value in a URL as out of it. */
export function percentDecoded(value: string): string {
  return value.replace(/%([0-7][\da-fA-F])/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
