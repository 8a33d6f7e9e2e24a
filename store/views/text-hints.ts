// SQL that tells quickly whether a receipt may have a word. It passes too much, and never too little.
import type { Database, SqlValue } from "../database.ts";
import { IS_LOOK } from "../facts.ts";
import { LOOK_WORD, mayBeSaidOfLook, PLAIN_KINDS, tokensOf } from "./describe.ts";
import { FIELDS, ofFirst, signed } from "./fields.ts";

/** SQLite refuses a long pattern, and a short one is as good a sieve. */
const PATTERN_LENGTH = 64;
const NOISE_TEXTS = 4;
const LOOK_TOKENS = 8;

export const fact = (path: string): string => ofFirst(signed(path));
const DISAGREE = `(SELECT count(DISTINCT iif(json_valid(body), body ->> '$.marks.input', NULL)) > 1
  FROM facts e INDEXED BY facts_by_call CROSS JOIN details USING (sequence) WHERE e.call = f.call)`;

/** Words that views make from signed facts, the receipts `f` that may have them, and which they have. `#` is a number. */
const REMARKS: [words: string, condition: string, remark: string][] = [
  ["success", "f.status = 'success'", "f.status"],
  ["pending", "f.opens OR f.call ISNULL", `nullif(${FIELDS.status.value}, 'success')`],
  [
    "failure denied invalid cancelled protocol-error disconnected",
    "f.status = 'failure'",
    `ifnull(${fact("cause")}, f.status)`,
  ],
  ["unobserved", "f.ending NOTNULL", "f.ending"],
  ["background", "f.role = 'end' AND f.status = 'pending'", "'background'"],
  ["ask deny", "f.rule NOTNULL", "f.decision"],
  ["would", `f.rule NOTNULL AND ${fact("verdict.shadow")}`, "'would'"],
  ["tainted by #", "f.tainted_by NOTNULL", "'tainted by ' || f.tainted_by"],
  ["# redacted", "f.secrets NOTNULL", "f.secrets || ' redacted'"],
  ["reconstructed", "f.channel = 'transcript'", "'reconstructed'"],
  ["changed tool", `f.channel = 'mcp' AND ${fact("mcp.changed")} NOTNULL`, "'changed tool'"],
  ["2 witnesses", "f.channel = 'mcp'", "'2 witnesses'"],
  ["disagree on the arguments", `f.channel = 'mcp' AND ${DISAGREE}`, "'disagree on the arguments'"],
];

/** Most of them take a lookup, so only those are worked out that these words ask for. */
export function remarksFor(words: string[]): string[] {
  const asked = new Set(words.flatMap(tokensOf).flatMap((token) => (/^\d+$/.test(token) ? [token, "#"] : token)));
  const rows = REMARKS.filter(([said]) => said.split(" ").some((word) => asked.has(word)));
  const remarks = rows.map(([, condition, remark]) => `iif(${condition}, ${remark}, NULL)`);
  return ["f.egress", "f.rule", "'subagent ' || f.subagent", ...remarks];
}

/** The summary of such an event is made from its receipt. They are few. */
export const IS_NOTICE = "f.call ISNULL AND f.channel IN ('daemon', 'mcp')";

export interface Hint {
  /** Whether the stored JSON text `body` may have it. */
  inText: string;
  /** Whether the receipt `f` may have it in another way. */
  inFacts: string;
  parameters: Record<string, SqlValue>;
}

/** What the JSON text of many of the latest details has, and no view shows: such as `"command":`. Commonest first. */
export async function boilerplateOf(database: Database): Promise<string[]> {
  const isHidden =
    "fullkey GLOB '$.*permission_mode*' OR fullkey GLOB '$.actions*.[keo]*' OR fullkey GLOB '$.workspace.*.mode'";
  const sql = `SELECT json_quote(key) || ':' || iif(${isHidden}, json_quote(atom), '') AS text
    FROM (SELECT body FROM details WHERE body >= '!' ORDER BY sequence DESC LIMIT 256), json_tree(body)
    WHERE typeof(key) = 'text' GROUP BY 1 HAVING count(*) > 8 ORDER BY count(*) DESC`;
  return (await database.all<{ text: string }>(sql)).map((row) => row.text);
}

const isCased = (letter: string): boolean => letter > "~" && letter.toLowerCase() !== letter.toUpperCase();

type Bind = (value: string) => string;

/** A screen spells out some characters, and JSON does too. LIKE is faster than GLOB, but folds the case of ASCII only. */
function asPattern(piece: string): string {
  if (piece.startsWith("\\")) return /u/i.test(piece) ? "%" : "\\%";
  return isCased(piece) ? "_" : JSON.stringify(piece).slice(1, -1).replace(/[%_^]/, "^$&");
}

/** SQL for whether a value may have `text`. */
function likeFor(text: string, bind: Bind): (value: string) => string {
  const start = text.slice(0, PATTERN_LENGTH).replace(/[\ud800-\udbff]$|\\u[\da-f]{0,3}$/i, "");
  const like = bind(`%${start.replace(/\\+(?:u[\da-f]{4})?|[^]/giu, asPattern)}%`);
  const isForeign = [...start].some(isCased);
  return (value) =>
    `${isForeign ? `length(${value}) < octet_length(${value}) AND ` : ""}${value} LIKE ${like} ESCAPE '^'`;
}

/** Most looks found one thing, and are told as `modified a.js, by call 5`. Only the others need their receipts. */
const IS_UNUSUAL = `(f.made_by ISNULL OR body LIKE '%},{"%' OR body NOT LIKE '%":[{"%')`;
const changed = (member: string): string => `(body ->> '$.workspace.changes[0].${member}')`;

/** Each word of a phrase can be in every look. So that of one plainly named file is told here, as far as its first call. */
function inOrderFor(word: string, bind: Bind): string {
  const tokens = tokensOf(word);
  const told = (comma: string): string =>
    `concat(' ', ${changed("status")}, ' ', ${changed("path")}, '${comma} by call ', f.made_by, ' ')`;
  const numbers = tokens.filter((token) => /^\d+$/.test(token)).slice(0, LOOK_TOKENS);
  return [
    `${IS_UNUSUAL} OR NOT json_valid(body) OR body ->> '$.workspace.commits[0]' NOTNULL`,
    `${changed("path")} GLOB '*[^a-zA-Z0-9_./-]*'`,
    likeFor(` ${tokens.join(" ")} `, bind)(told("")),
    word.includes(",") && likeFor(word.toLowerCase(), bind)(told(",")),
    tokens.join() === "or",
    ...numbers.map((number) => `${bind(number)} + 0 BETWEEN f.made_by AND f.sequence`),
  ].join(" OR ");
}

function inLookFor(word: string, bind: Bind): string {
  const isWording = (token: string): string | boolean => {
    if (/^(?:by|call|or)$/.test(token)) return true;
    if (/^(?:committed|and)$/.test(token)) return `${IS_UNUSUAL} OR body LIKE '%"commits":[{%'`;
    if (!/^\d+$/.test(token)) return LOOK_WORD.test(token) && IS_UNUSUAL;
    const number = bind(token);
    return `${number} + 0 BETWEEN f.made_by AND f.sequence OR ${IS_UNUSUAL} AND instr(${fact("workspace")}, ${number})`;
  };
  const isFound = (token: string): string | false => token !== word.toLowerCase() && likeFor(token, bind)("body");
  const tests = tokensOf(word)
    .slice(0, LOOK_TOKENS)
    .map((token) => `(${isWording(token)} OR ${isFound(token)})`);
  const mayHave = [...tests, `(${inOrderFor(word, bind)})`].join(" AND ");
  return `${IS_LOOK} AND ifnull((SELECT iif(${mayHave}, true, false) FROM details WHERE sequence = f.sequence), true)`;
}

/** `name` sets its parameters apart from those of other hints. */
export function hintFor(word: string, name: string, boilerplate: string[]): Hint {
  const parameters: Hint["parameters"] = {};
  const bind: Bind = (value) => {
    const parameter = `${name}_${Object.keys(parameters).length}`;
    parameters[parameter] = value;
    return `$${parameter}`;
  };
  const [longest = word] = (word.match(/[^\s,;:="[\]]+/g) ?? [word]).sort((one, other) => other.length - one.length);
  const [typed, hasAll, hasPart] = [bind(word), likeFor(word, bind), likeFor(longest, bind)];
  const noise = boilerplate.filter((text) => text.includes(word.toLowerCase())).slice(0, NOISE_TEXTS);
  const withoutNoise = noise.reduce((sql, text) => `replace(${sql}, ${bind(text)}, '')`, "body");
  // A summary may join the values of several actions, or tell arguments as `name=value`.
  const inSeveral = word.includes(",") && `body LIKE '%},{"%' AND ${hasPart("body")}`;
  const inArguments =
    (noise.length > 0 || /[\s,;:="]/.test(word)) &&
    `ifnull(f.kinds NOT IN ('${PLAIN_KINDS.join("', '")}'), NOT (${IS_LOOK}))
      AND (SELECT ${!/\w/.test(word) || hasPart("body")} FROM details WHERE sequence = f.sequence)`;
  const inFacts = [
    `f.session BETWEEN ${typed} AND ${typed} || char(1114111) OR ${typed} IN (f.call_id, f.agent)`,
    hasAll("f.tool"),
    ...remarksFor([word]).map(hasPart),
    `(f.call ISNULL OR f.tool ISNULL) AND (${hasPart("f.event")} OR ${hasPart("f.tool")} OR ${IS_NOTICE})`,
    inArguments,
    mayBeSaidOfLook(word) && inLookFor(word, bind),
  ];
  return {
    inText: `(${hasAll("body")} AND ${noise.length === 0 || hasAll(withoutNoise)} OR ${inSeveral})`,
    inFacts: `(${inFacts.filter(Boolean).join(" OR ")})`,
    parameters,
  };
}
