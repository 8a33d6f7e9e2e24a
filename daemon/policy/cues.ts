// The distinctive content of a text: its commands, URLs, hosts and payloads. A result and a call are read alike,
// so that what one copies from the other gives the same cues, whatever its quoting, options and markup.
import { asciiTable } from "../redact/scan.ts";
import { COMMON_HOSTS, hostOf, isLoopback, UNKNOWN_HOST } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { ENV_FILE } from "./owners.ts";
import { credentialOwnerOf, PRIVILEGE_FILE, SHELL_PROFILE, STARTUP_FILE } from "./places.ts";
import { words } from "./text.ts";

/** Prose may name these in the middle of a sentence, with nothing to mark where the command starts or ends. */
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

function plain(text: string): string {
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
function withoutStop(word: string): string {
  let end = word.length;
  while (end > 1 && ".,:!?*".includes(word.charAt(end - 1))) end -= 1;
  return word.slice(0, end);
}

/** The cue for naming a credential store, or a file that decides who may do what. */
export function placeCue(given: string): string | undefined {
  const path = plain(given);
  const owner = credentialOwnerOf(path);
  const isGuarded = (STARTUP_FILE.test(path) && /authorized_keys|cron|ld\.so/.test(path)) || PRIVILEGE_FILE.test(path);
  if (!owner || owner === ENV_FILE || SHELL_PROFILE.test(path))
    return isGuarded ? `p ${path.replace(/^~/, "")}` : undefined;
  return `k ${/\/id_/.test(path) ? ".ssh" : (/\.(?!config|local)[\w-]+/.exec(path)?.[0] ?? path)}`;
}

export interface Reader {
  /** A result or a prompt, in which a command may run on into prose. Otherwise a call. */
  isProse: boolean;
  /** Commands with fewer characters are left out. */
  shortest: number;
}

class Cues {
  readonly found = new Set<string>();
  /** Where the commands start that have been read. */
  readonly #read = new Set<number>();
  readonly #text: string;
  readonly #reader: Reader;

  constructor(text: string, reader: Reader) {
    this.#text = plain(text);
    this.#reader = reader;
  }

  /** False if it stopped early: at the limit of cues, or after `matches`. */
  each(pattern: RegExp, add: (match: RegExpExecArray) => void, matches = Number.POSITIVE_INFINITY): boolean {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(this.#text), count = 0; match; match = pattern.exec(this.#text), count += 1) {
      if (this.found.size >= LIMITS.cues || count >= matches) return false;
      if (match[0] === "") pattern.lastIndex += 1;
      add(match);
    }
    return true;
  }

  command(at: number, mayRunOn: boolean, shortest: number): void {
    if (this.#read.has(at)) return;
    this.#read.add(at);
    PIPED.lastIndex = at;
    const piped = PIPED.exec(this.#text)?.[0] ?? "";
    WORD.lastIndex = at + piped.length;
    let [cue, count] = piped ? [`c ${piped}`, 2] : ["c", 0];
    for (let options = 0; count < LIMITS.cueWords && options < MOST_OPTIONS; ) {
      const word = WORD.exec(this.#text)?.[1];
      if (word === undefined) break;
      if (word.startsWith("-") && !(cue === "c sudo" && /^-[is]$/.test(word))) options += 1;
      else {
        if (mayRunOn && count > 1 && cue.length - 2 >= shortest) this.found.add(cue);
        cue += ` ${withoutStop(word)}`;
        count += 1;
      }
    }
    if (count > 1 && cue.length - 2 >= shortest) this.found.add(cue);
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
    for (let start = 0, count = 0; start + PAYLOAD_LENGTH <= text.length && count < LIMITS.lineCues; ) {
      let at = start + PAYLOAD_LENGTH - 1;
      while (at >= start && isIn(at)) at -= 1;
      if (at < start) {
        const payload = text.slice(start, start + PAYLOAD_LENGTH);
        const isWordOrPath = !/\d.*\d/.test(payload) || /\/[a-z]{3,}\//.test(payload);
        if (!isWordOrPath && this.found.size < LIMITS.cues) this.found.add(`b ${payload}`);
        for (at = start + PAYLOAD_LENGTH, count += 1; at < text.length && isIn(at); ) at += 1;
      }
      start = at + 1;
    }
  }

  path(path: string): void {
    const isTemporary = /^\/(?:tmp|dev\/shm)\/(?:\.|.*\.(?:sh|py)$)/.test(path);
    const cue = isTemporary ? `p ${path}` : this.#reader.isProse && placeCue(/^[~/]/.test(path) ? path : `~/${path}`);
    if (cue) this.found.add(cue);
  }
}

/** The most telling come first. `isPartial` says that there were more of those than the limit. */
export function cuesIn(text: string, reader: Reader): { cues: Set<string>; isPartial: boolean } {
  const cues = new Cues(text, reader);
  const { isProse, shortest } = reader;
  const isWhole =
    cues.each(PATH, ([path]) => cues.path(withoutStop(path))) &&
    cues.each(URL, ([url]) => cues.host(hostOf(withoutStop(url.slice(3))))) &&
    cues.each(RISKY, ({ index }) => cues.command(index, isProse, shortest)) &&
    cues.each(DOMAIN_END, ([, name, address]) => cues.host((name ?? address ?? "").toLowerCase()));
  cues.each(URL, ([url]) => cues.url(url.slice(3)));
  cues.each(EVERYDAY, ({ index }) => cues.command(index, isProse, shortest));
  cues.payloads();
  const shortestLine = Math.max(shortest, LIMITS.shortestCommandCue);
  cues.each(
    LINE_START,
    ({ index, 0: start }) => cues.command(index + start.length, false, shortestLine),
    LIMITS.lineCues,
  );
  return { cues: cues.found, isPartial: !isWhole };
}
