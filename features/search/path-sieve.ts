// Tells from a receipt's JSON text whether it may name a path. Each part of a path can be common though the path is not,
// so it goes by how two parts can come to follow each other: as they are written, or as a folder and a word within it.
import type { ReceiptText } from "../../store/views/receipt-texts.ts";
import { touches } from "./matches.ts";
import { escapedForPattern, keptIn } from "./stored-text.ts";

/** Remembers so many different calls, since much work is done again. */
const REMEMBERED = 16_384;

type Test = (call: ReceiptText) => boolean;

const PIECE = /[\p{L}\p{N}_.-]+/gu;
/** JSON writes a line's end as `\n`. */
const STARTS = /(?<!(?<!\\)[\w.-])/.source;
const ENDS = /(?![\w.-])/.source;
const IN_PATH_OR_COMMAND = /(?<="(?:command|cwd|\w*path|root|from)":"(?:[^"]|\\")*)/.source;
/** Not in a folder that is written just before it. */
const BEGINS_WORD = /(?:(?<![\w-]\/)|(?<=[$~]\w*\/))/.source;
const ENDS_WORD = /(?!\/[\w-])/.source;
/** Of a name: that it is the call's own folder, or has a slash after it. */
const IS_FOLDER = /(?:(?<="(?:cwd|root)":"(?:[^"]|\\")*)|(?:["']|\\n?)*\/)/.source;
/** What can make a folder of any other word: a change of folder, or a path that is put together. */
const MAKES_FOLDERS = /cd|pushd|chdir|-[a-zA-Z]*[CD]|find|xargs|[$`]|\{\}/;
/** Such as the `*` of `src/*`. */
const LAST_SIGN = /[^\p{L}\p{N}_./"\\\x00-\x1f-](?=\/|$)/gu;
/** As in `tax.{js,bak}`, which spells neither name. */
const BRACES = /\{[\w./-]*,[\w.,/-]*\}/;
/** Most calls have no command, and need not be searched for what only a shell does. */
const inShell = ({ kinds, details }: ReceiptText, pattern: RegExp): boolean =>
  kinds !== "read" && kinds !== "write" && kinds !== "look" && pattern.test(details);
/** What leads to a folder that is not written as one: above the call's own, or home. */
const leadsUp = (call: ReceiptText): boolean =>
  call.details.includes("~") ||
  (call.details.includes("..") && /(?<![\w.])\.\.(?![\w.])/.test(call.details)) ||
  inShell(call, /HOME|(?:cd|pushd) *(?:[;&|")]|\\n)/);

/** The parts of a path that a call's folder or its command has to spell as they are, whatever its quotes. */
export const piecesOf = (path: string): string[] => path.match(/[\p{L}\p{N}_.-]{1,64}|[^/"\\\x00-\x1f]/gu) ?? [];

/** `text` comes first in the pattern, which makes it several times as quick to find. */
function written(text: string, before = "", after = ""): RegExp {
  const source = escapedForPattern(text);
  return new RegExp(`${source}${ENDS}${after}(?<=${STARTS}${before}${source})${IN_PATH_OR_COMMAND}`);
}

/** That `inner` may come to lie in `outer`, which is empty for the root. */
function testOfStep(outer: string, inner: string): Test {
  const together = written(`${outer}/${inner}`);
  const word = written(inner, BEGINS_WORD);
  const named = outer === "" ? written("/") : written(outer, "", ENDS_WORD);
  const folder = outer === "" ? named : written(outer, "", `${ENDS_WORD}(?=${IS_FOLDER})`);
  const hasFolder: Test = (call) =>
    folder.test(call.details) || (inShell(call, MAKES_FOLDERS) && named.test(call.details));
  return (call) => together.test(call.details) || (word.test(call.details) && (hasFolder(call) || leadsUp(call)));
}

/** The folders above a call's own don't count for a relative path, unless the call leaves its own. */
function testOfOwnFolder(path: string, last: string): Test {
  const patternFor = (cwd: string): RegExp | undefined => {
    const at = cwd.lastIndexOf(`/${path}/`);
    if (at < 0 || cwd.endsWith(`/${path}`)) return undefined;
    const end = cwd.lastIndexOf(last, at + path.length) + last.length;
    const [above, rest] = [cwd.slice(0, end), cwd.slice(end)].map(escapedForPattern);
    return new RegExp(`${escapedForPattern(last)}(?!(?<=${above})${rest}[/" ])`);
  };
  let known: { cwd: string; elsewhere?: RegExp } = { cwd: "" };
  return (call) => {
    const cwd = /"cwd":"([^"\\]*)"(?!,"kind")/.exec(call.details)?.[1] ?? "";
    if (cwd !== known.cwd) known = { cwd, elsewhere: patternFor(cwd) };
    return !known.elsewhere || known.elsewhere.test(call.details) || leadsUp(call);
  };
}

export function quickTestOfPath(path: string): Test {
  const plain = path.match(PIECE) ?? [];
  const signs = (path.match(LAST_SIGN) ?? []).map((sign) => new RegExp(escapedForPattern(sign) + ENDS));
  const pieces = [...plain.map((piece) => written(piece)), ...signs].map((pattern): Test => {
    return ({ details }) => pattern.test(details);
  });
  const parts = path.split("/");
  const steps = parts.slice(1).flatMap((inner, at) => {
    const outer = parts[at] ?? "";
    const arePlain = inner !== "" && `${outer}${inner}`.replace(PIECE, "") === "";
    return arePlain ? [testOfStep(outer, inner)] : [];
  });
  const ofOwnFolder = path.startsWith("/") ? [] : plain.slice(-1).map((last) => testOfOwnFolder(path, last));
  const tests = [...steps.reverse(), ...ofOwnFolder, ...pieces.reverse()];
  return (call) => tests.every((test) => test(call)) || inShell(call, BRACES);
}

/** Reads the command, but not yet the receipts. */
export function slowTestOfPath(path: string): Test {
  const known = new Map<string, boolean>();
  return (receipt) => {
    const key = receipt.name + receipt.details.replace(/"salt":"[\w-]*"/, "");
    if (known.size > REMEMBERED) known.clear();
    if (!known.has(key)) known.set(key, touches(keptIn(receipt), path));
    return known.get(key) === true;
  };
}
