// Whether the text around a word lets it be the secret that a hint or a name speaks of.
import { type Hint, NAME_FOLLOWS } from "./hint-table.ts";
import type { LooseWord } from "./looks.ts";
import { isDescriptive, secretName } from "./names.ts";
import { LINE_BREAK, QUOTE, type Scan, sticky } from "./scan.ts";

type Clue = Pick<Hint, "isKey" | "isCall">;

/** A setting or a member with a name of its own. `sam:…` is not one. */
const FIELD = sticky`(?<=(?:(?:^|[\n,{(]|\\n)[+-]?[\s-]{0,40}(?:${QUOTE})?([\w.-]{1,64})(?:${QUOTE} ?:|\s{0,40}: )|\b(?<!(?:password|PASSWORD) |[.-])([\w.-]{1,64})\]? {0,24}=>?)\s{0,40}(?:${QUOTE})?)`;
const HOLDS_ANYTHING =
  /^(?:value|default|text|content|msg|stdout|output|result|new|old|with|p|admin|root|encrypt|user_[a-z]+(?<!name|id)|[a-z.-]+\.(?:com|org|net|io))$/i;
const WORD_BEFORE = /(?<=([\w-]{1,64})(?: is| was| of|(?<=token|secret|key|word) to)?[ -/:-@[-^`{-~]{1,12})/y;
const LEADS_TO_OTHER =
  /^(?:as|for|on|by|the|an?|named|called|ssid|u?uid|[sk]id|commit|branch|request|trace|run|peer|(?:user|doc|item|order)s|nonce|cursor|etag|state|integrity|signature|challenge|h1|sha-?\d+)$|pub(?:lic|lishable)|^ssh-/i;
/** "The wifi Home2024" is a name, and "the password for the wifi is Home2024" is not. */
const AFTER_OWNER =
  /(?<=\b(?:wifi|network|connect|database|tenant|project|profile|session|device|workspace|org|team|app|customer|order|job|task|item|record|event|channel|group|instance|build|granted to) ["']?)/iy;

/** The word that leads up to a value, or nothing if it says that the value is no secret. */
function labelOf(scan: Scan, start: number, hint: Clue): string | undefined {
  const [, member, field = member] = scan.match(FIELD, start) ?? [];
  if (field !== undefined) return secretName(field) || HOLDS_ANYTHING.test(field) ? field : undefined;
  const label = scan.match(WORD_BEFORE, start)?.[1] ?? "";
  if (scan.has(AFTER_OWNER, start)) return undefined;
  // In a call, the argument before is often an address or a user.
  const isOther = LEADS_TO_OTHER.test(label) || (isDescriptive(label) && !/^(?:[lL]ogin|at|in|type|SHA)$/.test(label));
  return isOther && !(hint.isCall && !label.endsWith("s")) ? undefined : label;
}

const IS_STRING = /(?<=["'])/y;
const LEADS_TO_SECRET = /^(?:paste|use|using|enter|try|seed|pat|ours|mine|es|est|ist|lautet|-[a-z]|--plaintext)$/i;
/** A verb or a sign that gives a value, in any script. */
const IS_GIVEN = /(?<=(?:\b(?:is|with|to)|[:=]|\w \/|[^\0-~]) {0,2}(?:\*\*|\\*["'])?|(?:\bis|:) `)/y;
const AFTER_USER =
  /(?<=(?:(?::|\b(?:with|as|is|are)) \S{1,80}|\b(?:admin|root)|\w@[\w.-]{1,64})[`*]{0,2} \/ [`*]{0,2}|(?:auth|cred\w{0,8}|login|passwd):? ["']?[\w.@-]{1,64}:|net user \w{1,64} )/y;
const AFTER_USER_IN_CALL = /(?<=["'], ?\\{0,7}["'])(?![a-z]{2}-[a-z]+-\d)/y;
const CODE_GOES_ON = /;(?!\S)|\)(?![.,] |\.?$)|\*| [*(=?|&]|,\r?\n|(?<=", ?"\w+|', ?'\w+)["'],/y;
const UUID = /[\da-f]{8}-/y;
const COMMIT = /[\da-f]{40}\b/y;
const LONG_WORD = 24;

/** Whether a word that could be a name or an id is handed over as the secret. The hint is at `at`. */
function isHandedOver(scan: Scan, { start, end, look }: LooseWord, label: string, hint: Clue, at: number): boolean {
  const isNamedAfter = scan.has(NAME_FOLLOWS, end);
  if (look === "opaque") return isNamedAfter || scan.has(hint.isCall ? AFTER_USER_IN_CALL : AFTER_USER, start);
  const isUuid = scan.has(UUID, start);
  if (hint.isCall) return !isUuid || scan.text[start - 2] !== "(";
  const isNamed = isNamedAfter || secretName(label) !== null;
  const isLed = isNamed || LEADS_TO_SECRET.test(label);
  const isGiven = scan.has(IS_GIVEN, start) && !scan.has(COMMIT, start);
  if (look === "name") {
    const followsHint = /^\S{1,16} ["']?$/.test(scan.text.slice(at, start));
    return (isLed || isGiven || followsHint || scan.has(AFTER_USER, start)) && !scan.has(CODE_GOES_ON, end);
  }
  return hint.isKey ? isLed || isGiven || (scan.has(IS_STRING, start) && !isUuid) : isNamed && end - start >= LONG_WORD;
}

/** Part of an address, a Windows path, an ARN or a block of base64, or a public key. */
const IN_OTHER_THING = sticky`(?<=\w:(?=\/)|&[\w-]{1,40}=|\\|\barn:\S{1,128}|(?:-----|[\w+/]{60})${LINE_BREAK}\W{0,40}|(?:[pP]ub(?:lic|lishable)?|[sS]ite)[ _-]?[kK]ey(?:\W{1,8}(?:is )?| (?:for|of|<) [\w .]{1,40}(?:[:\s]{1,2}| is )))|[\w+/]{60,76}${LINE_BREAK}\W{0,40}[\w+/]{20}`;
const STARTS_COMMAND = /(?<=(?:(?:^|\n|\\n)[+-]?|[&|]|\S;|\$\()[ \t]{0,40})/y;
const ENDS_LINE = sticky`(?:\\+r)?(?:\\*["'\x60])?\)?[,;.]?(?: ?\})?[ \t*│]{0,8}(?:${LINE_BREAK}|$|\\*"[,}])`;
const ENDS_CELL = /\t| {2}| [|│]/y;
/** The line before prints something, announces it, or heads a new file. */
const IS_SHOWN =
  /(?<=(?:\b(?:get|cat|echo|printenv|show|read|print|output|find|view|access)\b|\+\+\+ )[^\n]{0,160}(?<!(?:[.u]id|Id|sum|hash)\b[^\n]{0,24})(?:\n@@.{0,40})?\n\+?|:\r?\n(?:[\w -]{0,24}\|\s{1,2}|\s){0,8})/y;
const POINTER = / \* ?\w/y;
/** A declaration, or one string in a list of them. */
const IN_CODE = /;| \* ?\w|(?<=(?:\n|", ?)[ \t]{0,40}["'][^\s"']{1,256})["'],/y;

export function isSecretHere(scan: Scan, word: LooseWord, hint: Clue, at: number): boolean {
  const { start, end, look } = word;
  const isOnOtherLine = /\n|\\n/.test(scan.text.slice(Math.min(at + 1, end), Math.max(at, start)));
  const isInReach = hint.isCall
    ? start > at && !isOnOtherLine && scan.has(IS_STRING, start)
    : start > at || !isOnOtherLine;
  if (!isInReach || scan.has(IN_OTHER_THING, start)) return false;
  // Where a program could stand, only a word with no arguments is masked, or a random one that a sentence is about.
  const mayBeProgram = scan.has(STARTS_COMMAND, start);
  if (mayBeProgram && (look === "password" || look === "id") && scan.has(NAME_FOLLOWS, end)) return true;
  const isLast = scan.has(ENDS_LINE, end) || (end - start >= LONG_WORD && scan.has(ENDS_CELL, end));
  const label = mayBeProgram ? "" : labelOf(scan, start, hint);
  if (label === undefined || ((isOnOtherLine || mayBeProgram) && !isLast)) return false;
  if (look === "password") return !scan.has(isOnOtherLine || start < at ? IN_CODE : POINTER, end);
  if (mayBeProgram) return look !== "opaque" && scan.has(IS_SHOWN, start) && !scan.has(COMMIT, start);
  return isHandedOver(scan, word, label, hint, at);
}
