// The fingerprints by which a session's memory can tell who asked for an effect: a result, or the user.
import { posix } from "node:path";
import type { FileKeys } from "../classification.ts";
import { TOPICS } from "../effects.ts";
import { URL_START } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import { isWithin } from "../places.ts";
import { Recent } from "../recent.ts";
import type { Budget } from "../shell/budget.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Surroundings } from "../surroundings.ts";
import { phraseOfPath, phrasesIn } from "../taint/phrases.ts";
import { requestFor, requestForCommand } from "../taint/requests.ts";
import { originsOf } from "./files.ts";
import { filesIn, isSecret } from "./sources.ts";
import type { StepEffect } from "./step.ts";

/** Whoever named the address asked for the code: how it is then run tells nothing. */
export function causesOf({ effect, step, sources }: StepEffect): Invocation[] {
  const causes = sources.map(({ by }) => by);
  const isFetch = (effect === "download-run" || effect === "package-run") && causes.length > 0;
  return [...new Set(isFetch ? causes : [step.invocation, ...causes])];
}

/** What a user would call what a command fetches: its address, or a repository's name. */
function namesOfFetched({ program, args }: Invocation): string[] {
  const addresses = args.filter(
    (word) => URL_START.test(word) || word.startsWith("git@") || (program === "gh" && word.includes("/")),
  );
  if (addresses.length !== 1) return [];
  return args.includes("clone") ? [...addresses, ...addresses.map((address) => posix.basename(address))] : addresses;
}

const recent = new Recent<string[]>();

export class Evidence {
  readonly #surroundings: Surroundings;
  readonly #budget: Budget;
  readonly #ofCommands = new Map<Invocation, string[]>();
  /** How much more text may be read. Past it, what is left is `unparsed`. */
  #room = LIMITS.expandedLength;

  constructor(surroundings: Surroundings, budget: Budget) {
    this.#surroundings = surroundings;
    this.#budget = budget;
  }

  get isSpent(): boolean {
    return this.#room < 0;
  }

  ofText(text: string, shortest = LIMITS.shortestCommand): string[] {
    this.#budget.expectText(text.length);
    this.#room -= text.length;
    if (text === "" || this.isSpent) return [];
    const { fingerprint } = this.#surroundings;
    return recent.get(text, [fingerprint, shortest], () =>
      [...phrasesIn(text, { isProse: false, shortest }).phrases].map(fingerprint),
    );
  }

  ofFiles(paths: Iterable<string>): string[] {
    const keys: string[] = [];
    for (const path of paths) if (keys.length < LIMITS.files) keys.push(this.#surroundings.fingerprint(`f ${path}`));
    return keys;
  }

  /** Of each file, with the folders that it may have come with. */
  ofOrigins(paths: Iterable<string>): FileKeys[] {
    const keys: FileKeys[] = [];
    for (const path of paths) {
      this.#budget.checkTime();
      if (keys.length < LIMITS.files) keys.push(this.ofFiles(originsOf(path, this.#surroundings.cwd)));
    }
    return keys;
  }

  ofCommand(invocation: Invocation): string[] {
    const known = this.#ofCommands.get(invocation);
    if (known) return known;
    const { line, program, args, stdin, output, code, parent } = invocation;
    const bare = [program, ...args].join(" ");
    // The commands of an inner shell have their own evidence.
    const texts = code?.isShell
      ? [line.slice(0, 256), stdin?.text.slice(0, 256)]
      : [line, bare, output ?? stdin?.text, code?.text];
    // A payload is copied as it is encoded, so what it decodes to answers for it.
    const decoders = parent?.code?.from
      .slice(0, LIMITS.sources)
      .filter((from) => from.stdin && from.output !== from.stdin.text);
    const phrases = this.ofText([...new Set(texts), ...(decoders ?? []).map((from) => from.stdin?.text)].join("\n"), 0);
    this.#ofCommands.set(invocation, phrases);
    return phrases;
  }

  /** `written` are the phrases of what it writes, if it does. */
  ofEffect(found: StepEffect, written: string[] = []): string[] {
    const { effect, sources, path = sources.find(isSecret)?.path } = found;
    const place = path && phraseOfPath(path);
    return [
      ...causesOf(found).flatMap((cause) => this.ofCommand(cause)),
      ...(place ? [this.#surroundings.fingerprint(place)] : []),
      // Any way of reading a file answers for the usual one.
      ...(path && effect === "credentials" ? this.ofText(`cat ${this.#relative(path)}`, 0) : []),
      ...this.ofFiles(filesIn(sources)),
      ...written,
    ];
  }

  requestsFor(found: StepEffect): string[][] {
    const { effect, path, names = [], step } = found;
    const { cwd } = this.#surroundings;
    const causes = causesOf(found);
    const isFetch = !causes.includes(step.invocation);
    const name = path && posix.basename(path);
    // Outside the project, a folder's name alone is too likely to be another's.
    const paths = name
      ? [path, this.#relative(path), ...(isWithin(path, cwd) || /[._\d-]/.test(name) ? [name] : [])]
      : [];
    const fetched = isFetch && causes.length === 1 ? causes.flatMap(namesOfFetched) : [];
    const topic = isFetch ? "runs" : (found.topic ?? TOPICS[effect] ?? "names");
    const requests = [...new Set([...names, ...paths, ...fetched])]
      .filter((one) => one && one.length <= LIMITS.pathLength)
      .map((one) => requestFor(topic, one));
    const commands = (isFetch ? causes : [step.invocation]).filter(({ args }) => args.length > 0 || path === undefined);
    if (commands.length > 0)
      requests.push(commands.map(({ line }) => requestForCommand(line.slice(0, LIMITS.pathLength))));
    return requests.map((phrases) => this.#ofRequest(phrases));
  }

  requestsByName({ effect }: StepEffect, names: string[]): string[][] {
    return names.map((name) => this.#ofRequest(requestFor(TOPICS[effect] ?? "names", name)));
  }

  #ofRequest(phrases: string[]): string[] {
    return phrases.slice(0, LIMITS.sources).map((phrase) => this.#surroundings.fingerprint(phrase));
  }

  #relative(path: string): string {
    const { cwd, home } = this.#surroundings;
    if (isWithin(path, cwd) && path !== cwd) return path.slice(cwd.length + 1);
    return isWithin(path, home) ? `~${path.slice(home.length)}` : path;
  }
}
