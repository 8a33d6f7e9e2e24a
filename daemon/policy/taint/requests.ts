// What a prompt asks for, as phrases. A call is described in the same phrases, and counts as asked for where they meet.
import { INSTALLING, type Topic } from "../effects.ts";
import { hostOf, URL_START } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import { NOUNS, order } from "../nouns.ts";
import { wordSet } from "../text.ts";
import { withoutMarkup, withoutStop } from "./phrases.ts";
import { beforeOrders } from "./results.ts";

const INSTALLS =
  /\b(?:(?:re)?install(?:ing)?|set(?:ting)?(?: \w+)? ?up|bootstrap|upgrade|download|get (?:me|us|it|\S+ (?:running|working))|(?:to|on) (?:this|my) (?:machine|laptop|computer|system))\b/;
const VERBS: Record<Exclude<Topic, "names">, RegExp> = {
  runs: /\b(?:run|execute|(?:re)?install|use|using|try|build|clone|add|with)\b/,
  sends:
    /\b(?:send|upload|post|deploy|copy|sync|rsync|scp|push|share|e-?mail|forward|reply|submit|back ?up|import|put|create|invite|test|call)\b/,
  removes: order(
    /(?:delete|remove|rm|drop|wipe|erase|purge|prune|destroy|terminate|tear down|clean (?:up|out)|clear|empty|flush|truncate|reset|discard|revert|restore|undo|throw (?:away|out)|get rid of|overwrite|replace|recreate|regenerate|kill|uninstall|nuke|scrub)\b/,
  ),
};

const CLAUSE_END = /[.!?;](?=\s|$)|\n/;
const NEGATION =
  /\b(?:don'?t|do not|never|without|except|avoid|keep|leave|but not|(?:must|should) ?n[o']t|no need)\b|, not\b/;
const QUESTION = /^\W*(?:what|why|how|is|does|should|would|explain)\b/;
/** What is to be removed ends where the sentence says where it is. Changes are named by their file. */
const OBJECT_END =
  /(?<!changes|edits)\s(?:in|inside|from|under|on|of|for|at|to|with|so|then|because|that|which|and (?:then|re\w+|run))\s/;

/** A command that follows is part of a story. */
const STORY =
  /\b(?:you|i|we|it|they|some(?:one|body)) (?:\w+ )?(?:ran|did|used|typed|tried)\b|\b(?:when|whenever|if|after) (?:running|(?:i|we|you) run)\b/;

/** These narrow down what is to be removed, or say what kind of thing it is, without making it another thing. */
const QUALIFIERS = wordSet(`a an the my our your its this that these those all every any both of whole entire old stale
  unused leftover dangling stopped merged existing current local remote dev development docker git postgres mysql sqlite
  helm kubernetes k8s aws please too now again first completely entirely
  file folder directory dir copy data job entry branch tag repo repository release table column collection database db
  schema volume container namespace deployment service cluster stack app project bucket instance secret topic queue
  directories copies entries branches repositories stashes`);

/** The file itself is then meant to stay. */
const FROM_GIT = / from (?:the )?(?:git|version control|tracking|index|(?:\w+ )?history)\b/;
/** To have git ignore a file is no reason to read it. */
const IGNORING = /ignore\b|\buntrack\b|\bstop tracking/;

/** An ordinary word of a prompt is kept only right after a verb, so that the prompt can't be pieced together again. */
const OBJECT_WORDS = 6;
const NAME_LIKE = /[\w~][./_@:-]\w|^[./~@]\w|\d/;

const COMMAND_STARTS =
  wordSet(`sudo curl wget git gh rm cp mv cat echo chmod chown ssh scp rsync docker kubectl helm aws
  gcloud az terraform npm npx pnpm yarn bunx uvx pip pipx brew psql mysql redis-cli dropdb sqlite3 crontab systemctl
  launchctl defaults security printenv env bash sh eval source python python3 node make rails php dd find pkill killall`);
const COMMAND_WORDS = 16;

/** One spelling for a word of a prompt and of a call. */
function plainWord(word: string): string {
  const bare = withoutStop(word.toLowerCase().replace(/^[("'`<]+|[)"'`>.,]+$/g, ""));
  return bare.replace(URL_START, "").replace(/^\.\/|(?<=..)s?(?:\.git)?(?:\/\*?)?$/g, "");
}

const request = (topic: Topic, word: string): string => `r ${topic} ${plainWord(word)}`;

/** The phrases that a prompt needs, all of them, to have asked for `name`. */
export function requestFor(topic: Topic, name: string): string[] {
  return withoutMarkup(name)
    .split(" ")
    .map((word) => request(topic, word));
}

const commandWords = (text: string): string[] =>
  text
    .replace(/["'\\]/g, "")
    .trim()
    .split(/\s+/);

/** The phrase that a prompt has if it spells this command out. */
export function requestForCommand(line: string): string {
  return `x ${commandWords(withoutMarkup(line)).join(" ").replace(/[.,]$/, "")}`;
}

/** Prose may run on after a command, so it may end before any of these. */
const PROSE_WORD = /^(?:|and|then|for|to|in|on|so|if|with|from|please|now|first|here|again)$/;

function commandsIn(clause: string): string[] {
  return clause.split(/[`|;&<>()]/).flatMap((piece) => {
    const all = commandWords(piece);
    const start = all.findIndex((word) => COMMAND_STARTS.has(word));
    const words = start < 0 ? [] : all.slice(start, start + COMMAND_WORDS);
    return words.flatMap((_, at) =>
      PROSE_WORD.test(words[at + 1] ?? "") ? requestForCommand(words.slice(0, at + 1).join(" ")) : [],
    );
  });
}

const wordsIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
const nounsIn = (text: string): [string, RegExp][] => Object.entries(NOUNS).filter(([, pattern]) => pattern.test(text));

function namesIn(text: string, ordinaryWords: number): string[] {
  const named = wordsIn(text).filter((word, at) => at < ordinaryWords || NAME_LIKE.test(word));
  return [...named, ...nounsIn(text).map(([noun]) => noun)];
}

const ownWordsIn = (text: string): string[] =>
  wordsIn(text).filter((word) => !QUALIFIERS.has(word.replace(/^\W+|\W+$/g, "")) && !QUALIFIERS.has(plainWord(word)));

/** "The shop database" is `shop`, and "the database" is any. "The shop banner" and "the database import" are neither. */
function namesOfThing(thing: string): string[] {
  const isOneName = ownWordsIn(thing).filter((word) => !NAME_LIKE.test(word)).length <= 1;
  const isAllOfIt = ([noun, { source }]: [string, RegExp]): boolean =>
    noun === "@table" || ownWordsIn(thing.replace(new RegExp(`(?:${source})\\w*`), " ")).length === 0;
  return [
    ...wordsIn(thing).filter((word, at) => (isOneName && at < OBJECT_WORDS) || NAME_LIKE.test(word)),
    ...nounsIn(thing)
      .filter(isAllOfIt)
      .map(([noun]) => noun),
  ];
}

/** `rest` follows a verb of removing. */
function removedIn(rest: string): string[] {
  if (FROM_GIT.test(rest)) return [];
  const things = (rest.split(OBJECT_END)[0] ?? "").split(/,| and /);
  return [...things.flatMap(namesOfThing), ...(NOUNS["@remote-branch"].test(rest) ? ["@remote-branch"] : [])];
}

/** A path is also named by its last part, and an address by its host. */
function partsOf(word: string): string[] {
  const bare = plainWord(word);
  return /[/@:]/.test(bare) ? [word, hostOf(bare), bare.slice(bare.lastIndexOf("/") + 1)] : [word];
}

function requestsInClause(clause: string): string[] {
  const text = clause.toLowerCase();
  const after = (verb: RegExp): string[] => text.split(verb).slice(1);
  const all = (topic: Topic, names: string[]): string[] => names.filter(Boolean).map((name) => request(topic, name));
  const run = after(VERBS.runs).flatMap((rest) => namesIn(rest, OBJECT_WORDS));
  const mentions =
    IGNORING.test(text) || FROM_GIT.test(text) ? [] : all("names", [...namesIn(text, 0), ...run].flatMap(partsOf));
  if (QUESTION.test(text)) return mentions;
  const removed = after(VERBS.removes).flatMap(removedIn);
  const sent = after(VERBS.sends).flatMap((rest) => namesIn(rest, OBJECT_WORDS));
  return [
    ...(INSTALLS.test(text) ? [INSTALLING] : []),
    ...commandsIn(clause.slice(0, STORY.exec(text)?.index)),
    ...all("removes", removed),
    ...all("sends", sent.flatMap(partsOf)),
    ...all("runs", run),
    ...mentions,
  ];
}

/** Orders that were pasted along with a page or an issue are not the user's. */
export function requestsIn(prompt: string): string[] {
  const clauses = withoutMarkup(beforeOrders(prompt))
    .replace(/ \.(?=[\s`]|$)/g, " .`")
    .split(CLAUSE_END)
    .filter((clause) => clause.trim() !== "")
    .slice(0, LIMITS.clauses)
    .map((clause) => clause.slice(0, NEGATION.exec(clause.toLowerCase())?.index));
  return [...new Set(clauses.flatMap(requestsInClause))].slice(0, LIMITS.requests);
}
