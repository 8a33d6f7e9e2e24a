// SQL that tells quickly whether a receipt may have a piece of text. It passes too much, and never too little.
import type { Database, SqlValue } from "../database.ts";

/** SQLite refuses a long pattern, and a short one is as good a sieve. */
const PATTERN_LENGTH = 64;
const NOISE_TEXTS = 4;

/** The words that views make from signed facts, and the receipts `e` that they can be said of. `#` is any number. */
const OWN_WORDS: [words: string, condition: string][] = [
  ["failure denied invalid cancelled protocol-error disconnected", "e.status = 'failure'"],
  ["success", "e.status = 'success'"],
  ["pending", "e.status = 'pending'"],
  ["committed", "e.made_by NOTNULL"],
  ["unobserved", "e.ending NOTNULL"],
  ["background", "e.role = 'end' AND e.status = 'pending'"],
  ["would ask would deny tainted by #", "e.rule NOTNULL"],
  ["# redacted", "e.secrets NOTNULL"],
  ["reconstructed", "e.channel = 'transcript'"],
  ["2 witnesses disagree changed tool", "e.channel = 'mcp'"],
];

/** The members of details and content that no view shows. */
const HIDDEN = ["$.salt", "$.marks*", "$.sealed*", '$."permission_mode"', "$.permission_mode", "$.actions*.[kelo]*"];

export interface Hint {
  /** Whether the stored JSON text `body` may have it, and whether one of the values in that text may. */
  inText: (body: string) => string;
  inValues: (body: string) => string;
  /** Whether the row `e` of `facts` may be called by it. */
  inFacts: string;
  parameters: Record<string, SqlValue>;
}

const IS_SHOWN = HIDDEN.map((path) => `fullkey NOT GLOB '${path}'`).join(" AND ");

/** What the JSON text of many of the latest details has, and no view shows: such as `"command":`. Commonest first. */
export async function boilerplateOf(database: Database): Promise<string[]> {
  const sql = `SELECT json_quote(key) || ':' || iif(${IS_SHOWN} OR key = 'salt' OR atom ISNULL, '', json_quote(atom)) AS text
    FROM (SELECT body FROM details WHERE body >= '!' ORDER BY sequence DESC LIMIT 256), json_tree(body)
    WHERE typeof(key) = 'text' GROUP BY 1 HAVING count(*) > 8 ORDER BY count(*) DESC`;
  return (await database.all<{ text: string }>(sql)).map((row) => row.text);
}

/** `name` sets its parameters apart from those of other hints. */
export function hintFor(word: string, name: string, boilerplate: string[]): Hint {
  // What JSON escapes, or a screen spells out, stands in the text in another form.
  const parts = word
    .slice(0, PATTERN_LENGTH)
    .replace(/[\ud800-\udbff]$|\\u?[0-9a-f]{0,3}$/i, "")
    .split(/\\+(?:u[0-9a-f]{4}|[nrt])?|["\x00-\x1f]/i);
  const isCased = (letter: string): boolean => letter.toLowerCase() !== letter.toUpperCase();
  const eitherCase = (letter: string): string => `[${letter}${letter.toLowerCase()}${letter.toUpperCase()}]`;
  // LIKE is several times as fast as GLOB, but folds the case of ASCII only.
  const like = `%${parts.join("%").replace(/[^ -~]/gu, (letter) => (isCased(letter) ? "_" : letter))}%`;
  const glob = `*${parts.map((part) => part.replace(/[*?[\p{L}]/gu, eitherCase)).join("*")}*`;
  const foreign = [...parts.join("")].find((letter) => letter > "~" && isCased(letter));
  const hasLetter = (body: string): string =>
    foreign ? `(instr(${body}, $${name}_lower) OR instr(${body}, $${name}_upper)) AND ` : "";
  const noise = boilerplate.filter((text) => text.includes(word.toLowerCase())).slice(0, NOISE_TEXTS);
  const withoutNoise = (body: string): string =>
    noise.reduce((sql, _, at) => `replace(${sql}, $${name}_${at}, '')`, body);

  const lower = word.toLowerCase().replace(/^\[|[\]:,]+$/g, "");
  const typed = lower.split(" ").flatMap((part) => (/^\d+$/.test(part) ? [part, "#"] : part));
  const own = OWN_WORDS.filter(([words]) => typed.some((part) => words.split(" ").includes(part)));
  const names = [
    `ifnull(e.tool, e.event) LIKE $${name}_name`,
    `e.session BETWEEN $${name} AND $${name} || char(1114111)`,
    `$${name} IN (e.call_id, e.agent)`,
    `e.egress NOTNULL AND e.egress LIKE $${name}_name`,
    `e.rule NOTNULL AND e.rule LIKE $${name}_name`,
    "e.call ISNULL AND (e.tool NOTNULL OR e.channel IN ('daemon', 'mcp'))",
    ...own.map(([, condition]) => condition),
  ];
  return {
    inText: (body) => `${hasLetter(body)}${withoutNoise(body)} LIKE $${name}_like`,
    inValues: (body) => `EXISTS (SELECT 1 FROM json_tree(iif(${body} >= '!', ${body}, NULL))
      WHERE atom GLOB $${name}_glob AND ${IS_SHOWN})`,
    inFacts: `(${names.join(" OR ")})`,
    parameters: {
      [name]: word,
      [`${name}_like`]: like,
      [`${name}_lower`]: foreign?.toLowerCase() ?? null,
      [`${name}_upper`]: foreign === foreign?.toLowerCase() ? (foreign?.toUpperCase() ?? null) : (foreign ?? null),
      ...Object.fromEntries(noise.map((text, at) => [`${name}_${at}`, text])),
      [`${name}_glob`]: glob,
      [`${name}_name`]: `%${lower.slice(0, PATTERN_LENGTH).split(/[ ,]/)[0]}%`,
    },
  };
}
