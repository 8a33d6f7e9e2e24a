import { LIMITS } from "./limits.ts";
import { looksRandom } from "./randomness.ts";
import { COLOUR, QUOTE, type Rule, type Scan, sticky } from "./scan.ts";

const KIND = "private-key";
const FENCE = sticky`(?:BEGIN|END) [A-Z\d ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|SECRET KEY BLOCK|OpenVPN Static key V1) ?-{0,5}`;
const PUTTY_LINES = /Private-Lines: ?\d{1,4}/y;
/** Escapes are matched first, so that the `n` of `\n` never begins a line. */
const PIECE = sticky`${COLOUR}|\\{1,32}(?:u[\da-fA-F]{4}|[nrt])|([A-Za-z\d+/=][A-Za-z\d+/=]*)|[^A-Za-z\d+/=\\\x1b-]{1,64}|[^]`;
const CLOSING = /-{4} ?END|Private-MAC/y;
const BLANK = /^(?:\s|\\+[nrt])*$/;
const SHORTEST_LINE = 20;

type Line = [start: number, end: number];

/** Nothing but base64 that looks generated counts as key material, so a false header hides no command. */
function isKeyLine(run: string): boolean {
  return run.length >= SHORTEST_LINE && (looksRandom(run) || /AAAAA|^MI|^[^a-z]*$/.test(run));
}

/** The short last line, or a PGP checksum. A word or a path in lower case could be a command. */
const isLastLine = (run: string): boolean => run.length >= 4 && /[A-Z=]|[a-z]\d+[a-z]/.test(run);

function addLines(scan: Scan, lines: Line[]): void {
  const value = lines.map(([start, end]) => scan.text.slice(start, end)).join("");
  let previous: { end: number } | undefined;
  for (const [start, end] of lines) {
    if (previous && BLANK.test(scan.text.slice(previous.end, start))) previous.end = end;
    else {
      scan.add(start, end, KIND, value);
      previous = scan.spans.at(-1);
    }
  }
}

/** Masks the lines of a key, whatever stands between them: indentation, line numbers, quotes or diff markers. */
function readKeyBody(scan: Scan, from: number): number {
  const lines: Line[] = [];
  let shortLines: Line[] = [];
  let position = from;
  let lastEnd = from;
  while (position < scan.text.length && position - lastEnd < LIMITS.keyLineGap) {
    if (scan.has(CLOSING, position)) break;
    const run = scan.match(PIECE, position)?.[1];
    const line: Line = [position, PIECE.lastIndex];
    position = line[1];
    if (run === undefined) continue;
    if (isKeyLine(run)) {
      lines.push(line);
      shortLines = [];
      lastEnd = position;
    } else if (lines.length > 0 && isLastLine(run)) shortLines.push(line);
  }
  const closed = scan.has(CLOSING, position);
  const padded = shortLines.filter(([start, end]) => scan.text[start] === "=" || scan.text[end - 1] === "=");
  const cutShort = ([start, end]: Line): boolean =>
    BLANK.test(scan.text.slice(lastEnd, start)) && (scan.text[end - 1] === "=" || end === scan.text.length);
  addLines(
    scan,
    lines.concat(closed ? (shortLines.length <= 2 ? shortLines : padded) : shortLines.slice(0, 1).filter(cutShort)),
  );
  return lines.length > 0 ? position : from;
}

const LINE_BREAK = String.raw`(?:\r?\n|\\{1,8}n)`;
/** Base64 lines that lead up to a closing fence, as `tail` shows them. */
const LINES_BEFORE = sticky`(?<=((?:(?<![\\A-Za-z\d+/](?<!\\n))[A-Za-z\d+/]{40,80}${LINE_BREAK}){1,128})(?:[A-Za-z\d+/=]{1,39}${LINE_BREAK}|[A-Za-z\d+/]{38,80}={1,2}${LINE_BREAK})?-----)`;

const FENCE_RULE: Rule = {
  anchors: ["-BEGIN ", "- BEGIN "],
  read(scan, at) {
    const start = at + (scan.text[at + 1] === " " ? 2 : 1);
    const end = scan.skip(FENCE, start);
    if (end === start) return at;
    // The closing fence is passed over, so that it is not taken for the end of a key with no beginning.
    const bodyEnd = readKeyBody(scan, end);
    scan.keyReadUntil = bodyEnd + "-----END".length;
    return bodyEnd;
  },
};

const CLOSING_FENCE_RULE: Rule = {
  anchors: ["-END "],
  read(scan, at) {
    if (at < scan.keyReadUntil || !scan.has(FENCE, at + 1)) return at;
    const lines = scan.match(LINES_BEFORE, at + 1)?.[1];
    if (lines) readKeyBody(scan, scan.text.lastIndexOf(lines, at));
    return at;
  },
};

const PUTTY_RULE: Rule = {
  anchors: ["Private-Lines:"],
  read: (scan, at) => (scan.has(PUTTY_LINES, at) ? readKeyBody(scan, PUTTY_LINES.lastIndex) : at),
};

/** The members of a JSON Web Key that are private. */
export const JWK_PRIVATE_MEMBERS: readonly string[] = ["d", "p", "q", "dp", "dq", "qi", "k"];

const JWK_MEMBER = new RegExp(
  String.raw`(?<![\w-])(?:${JWK_PRIVATE_MEMBERS.join("|")})(?:${QUOTE})?\s{0,8}:\s{0,8}${QUOTE}([\w-]{16,4096})`,
  "g",
);
const JWK_TYPE = sticky`kty(?:${QUOTE})?\s{0,8}:`;
const OBJECT_BEFORE = /(?<=\{([^{}]*))/y;
const OBJECT_AFTER = /[^{}]*/y;

const JWK_RULE: Rule = {
  anchors: ["kty"],
  read(scan, at) {
    if (!scan.has(JWK_TYPE, at)) return at;
    const start = at - (scan.match(OBJECT_BEFORE, at)?.[1]?.length ?? 0);
    const end = scan.skip(OBJECT_AFTER, at);
    for (const { 0: member, 1: value = "", index } of scan.text.slice(start, end).matchAll(JWK_MEMBER)) {
      const valueEnd = start + index + member.length;
      scan.add(valueEnd - value.length, valueEnd, KIND);
    }
    return end;
  },
};

export const PRIVATE_KEY_RULES: readonly Rule[] = [FENCE_RULE, CLOSING_FENCE_RULE, PUTTY_RULE, JWK_RULE];
