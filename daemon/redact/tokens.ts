import { looksRandom } from "./randomness.ts";
import { type Rule, type Scan, WORD_START } from "./scan.ts";
import { TOKEN_SHAPES, type TokenShape } from "./token-shapes.ts";

/** Providers lengthen their tokens: whatever is joined on is masked too. */
const JOINED_ON = /(?<=[A-Za-z\d])[A-Za-z\d]*/y;
const BASE64_GOES_ON = /[A-Za-z\d+/]{24}/y;
const BASE64_LED_HERE = /(?<=[A-Za-z\d+/]{24})/y;

function addToken(scan: Scan, start: number, end: number, kind: string): number {
  scan.spans.push({ start, end, kind, value: scan.text.slice(start, end), byShape: true });
  return end;
}

function tokenRule({ kind, anchors, rest, lead, loose, keepAnchor }: TokenShape): Rule {
  const anyMark = anchors.map((mark) => mark.replace(/[.+]/g, "\\$&")).join("|");
  // The look-behind comes last, so that it runs only for a real mark.
  const source = `(${anyMark})(?=(${rest.source}))${lead ? `(?<=(${lead.source})(?:${anyMark}))` : ""}`;
  const pattern = new RegExp(source, "y");
  // Any long enough base64 holds, by chance, a short mark that is made of its own alphabet.
  const needsWordStart = loose || anchors.every((mark) => /^[A-Za-z\d+]{3,5}$/.test(mark));
  return {
    anchors: anchors,
    read(scan, at) {
      if (needsWordStart && !lead && !scan.has(WORD_START, at)) return at;
      const match = scan.match(pattern, at);
      if (!match) return at;
      const [, mark = "", body = "", before = ""] = match;
      const start = keepAnchor ? at + mark.length : at - before.length;
      const end = at + mark.length + body.length;
      if (needsWordStart && lead && !scan.has(WORD_START, start)) return at;
      if (needsWordStart && scan.has(BASE64_LED_HERE, start) && scan.has(BASE64_GOES_ON, end)) return end;
      if (loose && !looksRandom(body)) return end;
      return addToken(scan, start, scan.skip(JOINED_ON, end), kind);
    },
  };
}

const JWT_HEADER = /ey[JA][\w-]*/y;
/** Two more parts when signed (the last is empty for `alg: none`), and four when encrypted. */
const JWT_REST =
  /\.[\w-]*\.[\w-]{12,32}\.[\w-]+\.[\w-]{16,64}|\.e[wy3][\w-]+={0,2}\.[\w-]*|\.[\w-]{16}[\w-]*\.[\w-]{16}[\w-]*/y;
const SHORTEST_JWT_HEADER = 15;

const JWT_RULE: Rule = {
  anchors: ["eyJ", "eyA"],
  read(scan, at) {
    const headerEnd = scan.skip(JWT_HEADER, at);
    const end = headerEnd - at < SHORTEST_JWT_HEADER ? headerEnd : scan.skip(JWT_REST, headerEnd);
    return end > headerEnd ? addToken(scan, at, end, "jwt") : end;
  },
};

export const TOKEN_RULES: readonly Rule[] = [...TOKEN_SHAPES.map(tokenRule), JWT_RULE];
