import { LINE_BREAK, type Scan } from "./scan.ts";

/**
 * How a name leads to its value.
 * - `tight`, `spaced` and `colon` are `=`, ` = ` and `: `, which both settings and source code use.
 * - `markup` is an XML element, and `block` a YAML block.
 * - `literal` is code in which only a quoted string can be the secret, and `hint` the same with less to go on.
 * - `blank` is a space, as after a flag.
 */
export type SeparatorForm = "tight" | "spaced" | "colon" | "markup" | "literal" | "hint" | "block" | "blank";

export interface Separator {
  form: SeparatorForm;
  /** The quote that closes the name, with its backslashes, or "". */
  nameQuote: string;
  valueAt: number;
}

const GAP = String.raw`[ \t]{0,40}`;
const BREAKS = String.raw`(?:\s|\\{1,8}[nrt]|(?<=\n|\\n)[+-]){0,80}`;
const NAME_QUOTE = String.raw`(?:\\|\\{3}|\\{7}|\\{15}|\\{31}|\\{63})?["']`;
const BEFORE_QUOTE = String.raw`(?=[bfru@]?\\{0,63}["'\x60])`;

const SEPARATORS: readonly [form: SeparatorForm, source: string][] = [
  ["markup", `</key>${BREAKS}<string>|</name>${BREAKS}<value>|(?: [^<>=]{1,40}=[^<>]{1,80})?>${BREAKS}(?:<value>)?`],
  ["block", String.raw`:[ \t]{1,8}[|>][+-]?${LINE_BREAK}[+-]?[ \t]{1,40}`],
  ["hint", String.raw`[)\]]?${GAP}(?:[!=]==?|\|\||\?\?|or )${GAP}${BEFORE_QUOTE}`],
  ["literal", String.raw`(?:\??:${GAP}&?| )[A-Za-z][\w.<>[\]]{1,24}${GAP}=${GAP}${BEFORE_QUOTE}`],
  ["literal", String.raw`(?:\[\d{0,4}\]|\])?${GAP}(?::=|=>|<-)${GAP}${BEFORE_QUOTE}|\[\d{0,4}\]${GAP}=${GAP}`],
  [
    "literal",
    String.raw`(?: =|:) (?:new (?:String|Secret\w{0,16})|String(?:::|\.)from|SecretStr|Buffer\.from|\[\]byte)\(${BEFORE_QUOTE}`,
  ],
  ["tight", String.raw`\]?=(?![=>~\s])(?!=)|(?<!["']):[-=](?=\w)`],
  ["spaced", String.raw`\]?${GAP}[?:]?=(?![=>~])${GAP}(?:(?<= = ?)\r?\n[+-]?${GAP}${BEFORE_QUOTE})?`],
  [
    "colon",
    String.raw`(?:\*\*| \[[\w*]{1,24}\])?${GAP}:(?![:/])(?:\*\*(?= )|\[(?=[\w-]{16,256}\]))?${GAP}(?:(?:!!str|&[\w-]{1,40}) (?![=|]))?(?:\r?\n[+-]?${GAP}(?=["'][^"'\n]{1,256}["'](?!:)))?`,
  ],
  ["hint", String.raw`\(${BEFORE_QUOTE}`],
  [
    "blank",
    String.raw`,${BREAKS}${BEFORE_QUOTE}|[ \t]{1,40}(?:\\{1,24}(?:\r?\n|n(?<=\\\\n))${GAP}|\| (?<=(?:^|\n|\\n|:\\{0,7}")\| [^|\n]{1,80}\| ))?`,
  ],
];

const PATTERN = new RegExp(`(${NAME_QUOTE})?(?:${SEPARATORS.map(([, source]) => `(${source})`).join("|")})`, "y");

export function readSeparator(scan: Scan, nameEnd: number): Separator | undefined {
  const match = scan.match(PATTERN, nameEnd);
  const row = match && SEPARATORS.find((_, index) => match[index + 2] !== undefined);
  if (!row) return undefined;
  return { form: row[0], nameQuote: match[1] ?? "", valueAt: nameEnd + match[0].length };
}
