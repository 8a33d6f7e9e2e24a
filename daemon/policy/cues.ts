// The distinctive content of a text: its commands, URLs, hosts and payloads. A result and a call are read alike,
// so that what one copies from the other gives the same cues, whatever its quoting, options and markup.
import { COMMON_HOSTS, hostOf, isLoopback, UNKNOWN_HOST } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { ENV_FILE } from "./owners.ts";
import { credentialOwnerOf, PRIVILEGE_FILE, SHELL_PROFILE, STARTUP_FILE } from "./places.ts";
import { words } from "./text.ts";

/** Prose may name these in the middle of a sentence, with nothing to mark where the command starts or ends. */
const RISKY_PROGRAMS = `sudo doas su pkexec grep find env curl wget nc ncat socat ssh scp rsync crontab chmod chown usermod useradd setcap
  systemctl launchctl cat echo printf tee base64 tar cp rm dd eval bash printenv security`;
const EVERYDAY_PROGRAMS = "npm npx pnpm yarn pip pip3 python python3 node git gh docker cargo brew kubectl aws gcloud";
const programs = (list: string): RegExp => new RegExp(`(?<![\\w.-])(?:${words(list).join("|")})(?= )`, "g");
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
const COMMAND = /(?:\w{1,16} ?\| )?[^\n\r`|;&()<>]{1,400}/y;
const WORD = /[^\s"'\\]+/g;
const URL = /:\/\/[^\s"'`<>()[\]{}|;,\\]{1,512}|:\/\/\[[^\s"'`<>]{1,512}/g;
const DOMAIN_END =
  /\.(?:com|net|org|io|dev|app|co|ai|xyz|info|biz|top|site|online|cloud|tech|live|link|me|us|uk|de|fr|nl|eu|ru|cn|tk|example|test|invalid|internal|onion)(?![\w-]|\.\w)(?<=((?:[\w-]{1,63}\.){1,6}\w+))|\.\d{1,3}\.\d{1,3}\.\d{1,3}\b(?<=(\b\d{1,3}(?:\.\d+){3}))/gi;
const PAYLOAD = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{32,64}/g;
const PATH =
  /(?:~\/|\/(?:etc|proc|tmp|dev\/shm)\/|\.(?:ssh|aws|gnupg|kube|netrc|git-cred)|id_(?:rsa|ed25519))[\w./*-]{0,200}/g;

const withoutStop = (word: string): string => word.replace(/(?<=[^.,:!?*])[.,:!?*]{1,4}$/, "");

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
  readonly #text: string;
  readonly #reader: Reader;

  constructor(text: string, reader: Reader) {
    this.#text = plain(text);
    this.#reader = reader;
  }

  /** False if it stopped at `limit`. */
  each(pattern: RegExp, limit: number, add: (match: RegExpExecArray) => void): boolean {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(this.#text); match; match = pattern.exec(this.#text)) {
      if (this.found.size >= limit) return false;
      if (match[0] === "") pattern.lastIndex += 1;
      add(match);
    }
    return true;
  }

  command(at: number, mayRunOn: boolean, shortest: number): void {
    COMMAND.lastIndex = at;
    const all = COMMAND.exec(this.#text)?.[0].match(WORD) ?? [];
    let [cue, count] = ["c", 0];
    for (const word of all) {
      if (word.startsWith("-") && !(count === 1 && all[0] === "sudo" && /^-[is]$/.test(word))) continue;
      cue += ` ${withoutStop(word)}`;
      if (++count === LIMITS.cueWords) break;
      if (mayRunOn && count > 1 && cue.length - 2 >= shortest) this.found.add(cue);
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
  const limit = LIMITS.cues;
  const isWhole =
    cues.each(PATH, limit, ([path]) => cues.path(withoutStop(path))) &&
    cues.each(URL, limit, ([url]) => cues.host(hostOf(withoutStop(url.slice(3))))) &&
    cues.each(RISKY, limit, ({ index }) => cues.command(index, isProse, shortest)) &&
    cues.each(DOMAIN_END, limit, ([, name, address]) => cues.host((name ?? address ?? "").toLowerCase()));
  cues.each(URL, limit, ([url]) => cues.url(url.slice(3)));
  cues.each(EVERYDAY, limit, ({ index }) => cues.command(index, isProse, shortest));
  cues.each(PAYLOAD, Math.min(limit, cues.found.size + LIMITS.lineCues), ([run]) => {
    if (/\d.*\d.*\d/.test(run) && !/\/[a-z]{3,}\//.test(run)) cues.found.add(`b ${run}`);
  });
  cues.each(LINE_START, Math.min(limit, cues.found.size + LIMITS.lineCues), ({ index, 0: start }) =>
    cues.command(index + start.length, false, Math.max(shortest, LIMITS.shortestCommandCue)),
  );
  return { cues: cues.found, isPartial: !isWhole };
}
