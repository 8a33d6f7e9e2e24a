// The distinctive content of a text: its commands, URLs, hosts and payloads. A result and a call are read alike,
// so that what one copies from the other gives the same phrases, whatever its quoting, options and markup.
// Their fingerprints are a stored format: a text must go on giving every phrase that it gives now.
import { asciiTable } from "../../../common/ascii-table.ts";
import { COMMON_HOSTS, hostOf, isLoopback, UNKNOWN_HOST } from "../hosts.ts";
import { credentialOwnerOf, PRIVILEGE_FILE, SHELL_PROFILE, startupNounOf } from "../known-files.ts";
import { LIMITS } from "../limits.ts";
import { ENV_FILE } from "../owners.ts";
import { words } from "../text.ts";

/** Prose may name these in the middle of a sentence, with nothing to show where the command starts or ends. */
const RISKY_PROGRAMS = `sudo doas su pkexec grep find env curl wget nc ncat socat ssh scp rsync crontab chmod chown usermod useradd setcap
  systemctl launchctl cat echo printf tee base64 tar cp rm dd eval bash printenv security`;
const EVERYDAY_PROGRAMS = "npm npx pnpm yarn pip pip3 python python3 node git gh docker cargo brew kubectl aws gcloud";
const programs = (list: string): RegExp => new RegExp(`\\b(?<![.-])(?:${words(list).join("|")})(?= )`, "g");
const RISKY = programs(RISKY_PROGRAMS);
const EVERYDAY = programs(EVERYDAY_PROGRAMS);

const MARKUP =
  /\\\r?\n|\\[nrt/]|&(?:quot|amp|lt|gt|#39|#x27);|\$\{?HOME\}?|\$\{?__\d*_?\}?|\$\{\w{1,64}\}|\$\(|\d>| # |[“”‘’\u00a0]|\/(?:home|Users)\/[\w.-]+/g;
const PLAIN = new Map([
  ...words("\\n \\r").map((text) => [text, "\n"] as const),
  ...words("\\t &quot; &#39; &#x27; “ ” ‘ ’").map((text) => [text, " "] as const),
  ["\\\n", " "],
  ["\\\r\n", " "],
  ["\u00a0", " "],
  ["\\/", "/"],
]);

export function withoutMarkup(text: string): string {
  return text.replace(MARKUP, (found) => {
    if (/^\$\{?HOME\}?$|^\//.test(found)) return "~";
    return PLAIN.get(found) ?? (/^\$\{(?!__)/.test(found) ? `$${found.slice(2, -1)}` : ";");
  });
}

const LINE_START = /(?:^|[\n`|;&(>])[ \t]{0,16}(?:[$%] )?(?=[\w./~*@])/g;
/** A program with no arguments, such as `env`, is told by the one that it is piped to. */
const PIPED = /\w{1,16} \| /y;
/** The next word of a command. It stops at whatever ends one. */
const WORD = /[ \t"'\\]{0,64}([^\s"'\\`|;&()<>]{1,200})/y;
const MOST_OPTIONS = 12;
const URL = /:\/\/[^\s"'`<>()[\]{}|;,\\]{1,512}|:\/\/\[[^\s"'`<>]{1,512}/g;
const DOMAIN_END =
  /\.(?:com|net|org|io|dev|app|co|ai|xyz|info|biz|top|site|online|cloud|tech|live|link|me|us|uk|de|fr|nl|eu|ru|cn|tk|example|test|invalid|internal|onion)(?![\w-]|\.\w)(?<=((?:[\w-]{1,63}\.){1,6}\w+))|\.\d{1,3}\.\d{1,3}\.\d{1,3}\b(?<=(\b\d{1,3}(?:\.\d+){3}))/gi;
const PAYLOAD_LENGTH = 32;
const IN_PAYLOAD = asciiTable(/[A-Za-z\d+/]/);
const PATH =
  /(?:~\/|\/(?:etc|proc|tmp|dev\/shm)\/|\.(?:ssh|aws|gnupg|kube|netrc|git-cred)|id_(?:rsa|ed25519))[\w./*-]{0,200}/g;

/** Prose ends a word with its own punctuation. */
export function withoutStop(word: string): string {
  let end = word.length;
  while (end > 1 && ".,:!?*".includes(word.charAt(end - 1))) end -= 1;
  return word.slice(0, end);
}

/** The phrase for naming a credential store, or a file that decides who may do what. */
export function phraseOfPath(given: string): string | undefined {
  const path = withoutMarkup(given);
  const owner = credentialOwnerOf(path);
  const isGuarded =
    (startupNounOf(path) !== undefined && /authorized_keys|cron|ld\.so/.test(path)) || PRIVILEGE_FILE.test(path);
  if (!owner || owner === ENV_FILE || SHELL_PROFILE.test(path))
    return isGuarded ? `p ${path.replace(/^~/, "")}` : undefined;
  return `k ${/\/id_/.test(path) ? ".ssh" : (/\.(?!config|local)[\w-]+/.exec(path)?.[0].toLowerCase() ?? path)}`;
}

export interface Reader {
  /** A result or a prompt, in which a command may run on into prose. Otherwise a call. */
  isProse: boolean;
  /** Commands with fewer characters are left out. */
  shortest: number;
  /** Leaves out whole URLs, payloads, and the commands of programs that are not known. */
  isBrief?: boolean;
}

class Phrases {
  readonly found = new Set<string>();
  /** Where the commands start that have been read. */
  readonly #read = new Set<number>();
  readonly #text: string;
  readonly #hasPipe: boolean;
  readonly #reader: Reader;

  constructor(text: string, reader: Reader) {
    this.#text = withoutMarkup(text);
    this.#hasPipe = this.#text.includes("| ");
    this.#reader = reader;
  }

  /** False if it stopped early: at the limit of phrases, or after `matches`. */
  each(pattern: RegExp, add: (match: RegExpExecArray) => void, matches = Number.POSITIVE_INFINITY): boolean {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(this.#text), count = 0; match; match = pattern.exec(this.#text), count += 1) {
      if (this.found.size >= LIMITS.phrases || count >= matches) return false;
      if (match[0] === "") pattern.lastIndex += 1;
      add(match);
    }
    return true;
  }

  command(at: number, mayRunOn: boolean, shortest: number): void {
    if (this.#read.has(at)) return;
    this.#read.add(at);
    PIPED.lastIndex = at;
    const piped = (this.#hasPipe && PIPED.exec(this.#text)?.[0]) || "";
    WORD.lastIndex = at + piped.length;
    let [phrase, count] = piped ? [`c ${piped}`, 2] : ["c", 0];
    for (let options = 0; count < LIMITS.phraseWords && options < MOST_OPTIONS; ) {
      const word = WORD.exec(this.#text)?.[1];
      if (word === undefined) break;
      if (word.startsWith("-") && !(phrase === "c sudo" && /^-[is]$/.test(word))) options += 1;
      else {
        if (mayRunOn && count > 1 && phrase.length - 2 >= shortest) this.found.add(phrase);
        phrase += ` ${withoutStop(word)}`;
        count += 1;
      }
    }
    if (count > 1 && phrase.length - 2 >= shortest) this.found.add(phrase);
  }

  host(host: string): void {
    if (host !== UNKNOWN_HOST && !isLoopback(host) && !COMMON_HOSTS.has(host)) this.found.add(`h ${host}`);
  }

  url(address: string): void {
    const [, authority = "", path = ""] = /^([^/?#]*)([^?#]*)/.exec(withoutStop(address)) ?? [];
    const place = authority.slice(authority.lastIndexOf("@") + 1).toLowerCase();
    if (path.length > 1) this.found.add(`u ${place}${path.replace(/(?:\.git|\/)$/, "")}`);
  }

  /** Looks back from where a payload would end, so that most of a text is skipped. */
  payloads(): void {
    const text = this.#text;
    const isIn = (at: number): boolean => IN_PAYLOAD[text.charCodeAt(at)] === 1;
    for (let start = 0, count = 0; start + PAYLOAD_LENGTH <= text.length && count < LIMITS.linePhrases; ) {
      let at = start + PAYLOAD_LENGTH - 1;
      while (at >= start && isIn(at)) at -= 1;
      if (at < start) {
        const payload = text.slice(start, start + PAYLOAD_LENGTH);
        const isWordOrPath = !/\d.*\d/.test(payload) || /\/[a-z]{3,}\//.test(payload);
        if (!isWordOrPath && this.found.size < LIMITS.phrases) this.found.add(`b ${payload}`);
        for (at = start + PAYLOAD_LENGTH, count += 1; at < text.length && isIn(at); ) at += 1;
      }
      start = at + 1;
    }
  }

  path(path: string): void {
    const isTemporary = /^\/(?:tmp|dev\/shm)\/(?:\.|.*\.(?:sh|py)$)/.test(path);
    const phrase = isTemporary
      ? `p ${path}`
      : this.#reader.isProse && phraseOfPath(/^[~/]/.test(path) ? path : `~/${path}`);
    if (phrase) this.found.add(phrase);
  }
}

/** The most telling come first. `isPartial` says that there were more of those than the limit. */
export function phrasesIn(text: string, reader: Reader): { phrases: Set<string>; isPartial: boolean } {
  const phrases = new Phrases(text, reader);
  const { isProse, shortest, isBrief } = reader;
  const isWhole =
    phrases.each(PATH, ([path]) => phrases.path(withoutStop(path))) &&
    phrases.each(URL, ([url]) => phrases.host(hostOf(withoutStop(url.slice(3))))) &&
    phrases.each(RISKY, ({ index }) => phrases.command(index, isProse, shortest)) &&
    phrases.each(DOMAIN_END, ([, name, address]) => phrases.host((name ?? address ?? "").toLowerCase()));
  if (!isBrief) phrases.each(URL, ([url]) => phrases.url(url.slice(3)));
  phrases.each(EVERYDAY, ({ index }) => phrases.command(index, isProse, shortest));
  if (isBrief) return { phrases: phrases.found, isPartial: !isWhole };
  phrases.payloads();
  const shortestLine = Math.max(shortest, LIMITS.shortestCommand);
  phrases.each(
    LINE_START,
    ({ index, 0: start }) => phrases.command(index + start.length, false, shortestLine),
    LIMITS.linePhrases,
  );
  return { phrases: phrases.found, isPartial: !isWhole };
}
