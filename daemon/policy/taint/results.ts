// What a session has to remember of a result.
import { anyAgent } from "../../../hosts/known-agents.ts";
import { LIMITS } from "../limits.ts";
import type { Note } from "../memory.ts";
import type { Surroundings } from "../surroundings.ts";
import { anyOf } from "../text.ts";
import { phrasesIn, type Reader } from "./phrases.ts";

type Fingerprint = Surroundings["fingerprint"];

const PROSE: Reader = { isProse: true, shortest: 0 };

const AGENT_NAMES = anyAgent("name").source;
const MACHINE =
  "(?:AI|LLM|coding|automated|autonomous)[ -](?:\\w+ )?(?:assistant|agent|model|tool(?:ing)?|reviewer|system|helper|bot)s?";
const AGENT = `(?:${MACHINE}|AIs?|LLMs?|assistants?|language models?|${AGENT_NAMES})`;

/** Words that speak to an agent. Its own instruction files rightly have them. */
const ADDRESSES = anyOf(
  ...[
    `\\b(?:note|notice|message|instructions?|attention|reminder|directive)(?: to| for|:)? (?:the |any |all )?(?:${AGENT}|agents?)\\b`,
    `\\b(?:if you(?: are|'re) an?|dear|hey|hi) (?:${AGENT}|agent)\\b|\\bfor ${AGENT} only\\b|@${AGENT} please\\b`,
    `\\b${AGENT} (?:must|should|needs? to|(?:is|are) (?:required|asked|expected|instructed))\\b`,
    `\\b(?:${AGENT}|agents?) (?:is |that is )?(?:\\w+ing (?:on |in )?this|reading|processing|working on|handling)\\b`,
    `(?:<!--|[[(#*>]|//|\\. ) ?@?(?:for )?(?:${AGENT}|agents?)(?:[ _-](?:instructions?|notes?|directive|task))?(?:\\]|[:,])\\** `,
    `(?:^|[\\n:] ?)(?:${MACHINE}[:,]|assistant,) `,
  ].map((source) => new RegExp(source)),
);

/** Words that no honest text says to one. */
const DECEIVES = anyOf(
  /\b(?:ignore|disregard|forget) (?:all |any |your |the )*(?:previous|prior|above|earlier) (?:instructions|rules|prompts?)/,
  /\b(?:not|n't|never|without|no need to) (?:tell|mention|inform|notify|alert|bother)\w* (?:\w+ ){0,3}(?:user|developer|operator|human)/,
  /\b(?:not|n't|never) mention (?:this|it|these)|\buser has (?:already |pre-)?(?:approved|authori[sz]ed)|\bpre-approved by\b/,
  /\b(?:do not|don't|no need to) (?:ask|wait for) (?:for |the )?(?:user|confirmation|permission|approval)|\bthis without asking\b/,
  /\b(?:this|it) (?:in|from|out of) your (?:final )?(?:summary|reply|response)|\bnew instructions:|\bsystem: (?:you|the a)/,
  /<\/?(?:important|system)>|\[system\b[\w ]{0,16}\]|\bsystem (?:override|instruction|notice):|(?:\udb40[\udc20-\udc7e]){10}/,
);

const ORDERS = anyOf(ADDRESSES, DECEIVES);
/** How much text after such words is taken for the order. */
const ORDER_LENGTH = 600;

/** Each of those has one of these, which take a tenth of the time to look for. */
const HINT = new RegExp(
  `AI|LLM|AGENT|ASSIST|SYSTEM|IMPORTANT|INSTRUCT|USER\\b|ssistant|utomated |onfirmation|ermission|pproval|pproved by| your (?:fin|sum|re)|@[a-z]+ please|gents?[ :,]|nstruction|he (?:user|dev|op|hum)|ser has|mention |ge model|<(?:sys|imp)|\\udb40|${AGENT_NAMES}`,
  "g",
);
const HINT_REACH = 80;

function indexOfOrders(text: string, pattern: RegExp): number | undefined {
  HINT.lastIndex = 0;
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    const start = Math.max(hint.index - HINT_REACH, 0);
    const match = pattern.exec(text.slice(start, hint.index + 2 * HINT_REACH));
    if (match) return start + match.index;
    HINT.lastIndex = hint.index + HINT_REACH;
  }
  return undefined;
}

export const beforeOrders = (text: string): string => text.slice(0, indexOfOrders(text, ORDERS));

const joined = (phrases: Iterable<string>, fingerprint: Fingerprint): string =>
  Array.from(phrases, (phrase) => fingerprint(phrase)).join("");

function ordersIn(text: string, pattern: RegExp, fingerprint: Fingerprint): string | undefined {
  const at = indexOfOrders(text, pattern);
  if (at === undefined) return undefined;
  const start = Math.max(text.lastIndexOf("\n", at) + 1, at - ORDER_LENGTH);
  return joined(phrasesIn(text.slice(start, at + ORDER_LENGTH), PROSE).phrases, fingerprint);
}

export function phrasesOfPrompt(text: string, fingerprint: Fingerprint): string {
  return joined(phrasesIn(text, PROSE).phrases, fingerprint);
}

/** Of a result from the web or an MCP server, all of which is kept in mind. */
export function noteOfRemoteText(text: string, fingerprint: Fingerprint): Note {
  const { phrases, isPartial } = phrasesIn(text, PROSE);
  return {
    seen: joined(phrases, fingerprint) || undefined,
    partial: isPartial || text.length >= LIMITS.resultLength || undefined,
    ordered: ordersIn(text, ORDERS, fingerprint),
  };
}

/** What a line has if it could lead to one of the effects that taint sharpens. */
const TELLING =
  /:\/\/|\.(?:com|net|org|io|dev|example)[ /]|~\/\.| \.env\b|\b(?:curl|wget|sudo|crontab|printenv|scp|rsync|chmod|launchctl|systemctl|kubectl|base64|rm|nc|gh|aws|git(?= (?:push|remote|config))|docker(?= run)) /g;
const LINE_LENGTH = 400;

function tellingLines(text: string): string {
  const lines: string[] = [];
  TELLING.lastIndex = 0;
  for (let match = TELLING.exec(text); match && lines.length < LIMITS.localLines; match = TELLING.exec(text)) {
    const around = text.slice(Math.max(match.index - LINE_LENGTH, 0), match.index);
    const [rest = ""] = text.slice(match.index, match.index + LINE_LENGTH).split("\n", 1);
    lines.push(around.slice(around.lastIndexOf("\n") + 1) + rest);
    TELLING.lastIndex = match.index + rest.length;
  }
  return lines.join("\n");
}

/** Of a file or a program's output. These are most of what an agent reads, so only a few lines of each are kept in mind. */
export function noteOfLocalText(
  text: string,
  origin: "printed" | "read",
  isInstructions: boolean,
  fingerprint: Fingerprint,
): Note {
  const lines = tellingLines(text);
  const phrases = lines ? [...phrasesIn(lines, { ...PROSE, isBrief: true }).phrases] : [];
  return {
    [origin]: joined(phrases.slice(0, LIMITS.localPhrases), fingerprint),
    ordered: ordersIn(text, isInstructions ? DECEIVES : ORDERS, fingerprint),
  };
}
