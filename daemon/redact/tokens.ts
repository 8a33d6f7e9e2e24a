import { asciiTable } from "../../common/ascii-table.ts";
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

const IN_TOKEN = asciiTable(/[\w+/=.~:$%-]/);
const SHORTEST_TOKEN = 16;

/** Rules out most words that only begin as a token does, such as `path`, at less cost than its pattern. */
function startsLongWord(text: string, at: number): boolean {
  if (at + SHORTEST_TOKEN > text.length) return false;
  for (let index = at; index < at + SHORTEST_TOKEN; index++) if (!IN_TOKEN[text.charCodeAt(index)]) return false;
  return true;
}

function compile({ anchors, rest, lead }: TokenShape): RegExp {
  const anyAnchor = anchors.map((anchor) => anchor.replace(/[.+$]/g, "\\$&")).join("|");
  // The look-behind comes last, so that it runs only for a real anchor.
  return new RegExp(`(${anyAnchor})(?=(${rest.source}))${lead ? `(?<=(${lead.source})(?:${anyAnchor}))` : ""}`, "y");
}

function tokenRule(shape: TokenShape): Rule {
  const { kind, anchors, lead, loose, keepAnchor } = shape;
  // Compiled at first use, since a daemon meets few of the shapes.
  let pattern: RegExp | undefined;
  return {
    anchors,
    read(scan, at) {
      if (!lead && !startsLongWord(scan.text, at)) return at;
      if (loose && !lead && !scan.has(WORD_START, at)) return at;
      const match = scan.match((pattern ??= compile(shape)), at);
      if (!match) return at;
      const [, anchor = "", body = "", before = ""] = match;
      const start = keepAnchor ? at + anchor.length : at - before.length;
      const end = at + anchor.length + body.length;
      // Any long enough base64 holds, by chance, a short anchor that is made of its own alphabet.
      if (loose || /^[A-Za-z\d+]{3,5}$/.test(anchor)) {
        if (!scan.has(WORD_START, at - before.length)) return at;
        if (scan.has(BASE64_LED_HERE, start) && scan.has(BASE64_GOES_ON, end)) return end;
      }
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
