// Follows data through the commands of one call, and finds the rules that each meets.
import type { EgressClass } from "../../receipt/types.ts";
import { bounded, filesIn, isFetched, isSecret, printsLocalData, type Source, sourcesOfVariable } from "./flow.ts";
import { credentialIn, isFetchedProgram, isOwnPath, ownPathIn, rulesForRemoving, rulesForWriting } from "./guarded.ts";
import { isLoopback } from "./hosts.ts";
import { NOBODY } from "./owners.ts";
import { resolvePath } from "./places.ts";
import { SOCKET_PATH } from "./programs/index.ts";
import { usesPrivilege } from "./programs/system.ts";
import type { RuleName } from "./rules.ts";
import { rulesForSending, type Sending } from "./sending.ts";
import { Budget } from "./shell/budget.ts";
import { type Invocation, isShown, VARIABLE } from "./shell/invocation.ts";
import { isDecoder } from "./shell/output.ts";
import { programOf } from "./shell/wrappers.ts";
import type { Finding, Step, Written } from "./steps.ts";
import type { BranchOf, Conduct, Repositories, Surroundings } from "./surroundings.ts";

const EGRESS_RULES: Partial<Record<EgressClass, RuleName>> = {
  "push-force": "force-push",
  "push-protected": "protected-push",
  publish: "publish",
};

const UNPACKED_FOLDERS = 16;

/** Where the data of one command comes from. */
interface Flow {
  inWords: Source[];
  inInput: Source[];
  output: Source[];
}

function pathsOf({ invocation: { cwd } }: Step, given: string[] | undefined): string[] {
  return given ? given.filter((path) => path !== "-").map((path) => resolvePath(cwd, path)) : [];
}

export class Trace {
  readonly steps: Step[] = [];
  readonly findings: Finding[] = [];
  readonly written = new Map<string, Written>();
  /** Files from before the call. */
  readonly ran = new Set<string>();
  readonly read = new Set<string>();
  readonly sent = new Set<string>();
  /** What it prints came, at least in part, from somewhere else. */
  isUntrusted = false;
  readonly surroundings: Surroundings;
  readonly repositories: Repositories;
  readonly budget: Budget;
  readonly #outputs = new Map<Invocation, Source[]>();
  /** What the call has put in a `bin` folder, by name. */
  readonly #programs = new Map<string, Source[]>();
  #unpacked: [folder: string, source: Source][] = [];

  constructor(surroundings: Surroundings, branchOf: BranchOf, budget = new Budget(surroundings.deadline)) {
    this.surroundings = surroundings;
    this.repositories = { branchOf, branches: new Map(), remotes: new Map() };
    this.budget = budget;
  }

  add(invocation: Invocation, conducts: Conduct[]): void {
    this.budget.checkTime();
    const step: Step = { invocation, egress: [], hosts: [], paths: [] };
    this.steps.push(step);
    const { program, code, script } = invocation;
    const flow = this.#flowInto(step, conducts);
    for (const conduct of conducts) this.#apply(step, conduct, flow);
    const sources = bounded(flow.output);
    this.#outputs.set(invocation, sources);

    for (const { path, append } of invocation.writes)
      this.#write(path, { step, sources, text: invocation.output, append });
    if (code) this.#run(step, this.#from(code.from));
    if (script) this.#run(step, this.#programAt(script, invocation));
    else if (this.#programs.size > 0) this.#run(step, this.#programs.get(program) ?? []);
    if (program === "echo" && isShown(invocation) && flow.inWords.some(isSecret))
      this.#find("tainted-credentials", step);
    if (usesPrivilege(invocation)) this.#find("tainted-privilege", step, flow.inInput);
    const own = ownPathIn(invocation, this.surroundings);
    if (own !== undefined) this.#find("self-protection", step, [], own);
  }

  #flowInto(step: Step, conducts: Conduct[]): Flow {
    const { invocation: by } = step;
    const inWords = this.#from(by.from);
    for (const { variables = [] } of conducts)
      for (const name of variables) inWords.push(...sourcesOfVariable(name, by));
    const inInput = this.#from(by.stdin?.from ?? []).concat(this.#read(step, by.reads));
    const output = inWords.concat(inInput);
    if (isDecoder(by)) output.push({ kind: "decoded", by });
    if (printsLocalData(by, conducts)) output.push({ kind: "output", by });
    return { inWords, inInput, output };
  }

  #apply(step: Step, conduct: Conduct, flow: Flow): void {
    const { invocation: by } = step;
    const { reveals, dumps, rules = [], arms } = conduct;
    const read = this.#read(step, pathsOf(step, conduct.reads), conduct);
    if (reveals || dumps) {
      read.push({ kind: "secret", by, owner: reveals ?? NOBODY });
      // A token that goes straight into another command is being used, not read.
      if (!by.captured || reveals === NOBODY) this.#find("tainted-credentials", step);
    }
    flow.output = flow.output.concat(read);
    if (conduct.hosts) this.#connect(step, conduct, flow, read);
    for (const rule of rules) this.#find(rule, step, rule === "tainted-persistence" ? flow.output : []);
    if (arms) this.written.set(arms.path, { step, sources: [], text: undefined, append: false, arms: arms.rule });
    this.#changeFiles(step, conduct, bounded(flow.output));

    if (conduct.obeys?.includes("-")) this.#run(step, flow.inInput);
    for (const path of pathsOf(step, conduct.obeys)) {
      const armed = this.written.get(path);
      if (armed?.arms) this.#find(armed.arms, step, [{ kind: "output", by: armed.step.invocation }]);
      this.#run(step, this.#contentOf(path, by));
    }
  }

  #connect(step: Step, conduct: Conduct, flow: Flow, read: Source[]): void {
    const { invocation } = step;
    const hosts = conduct.hosts?.filter((host) => !isLoopback(host)) ?? [];
    if (hosts.length > 0) {
      // A redirection to a socket sends whatever the command prints.
      const input = invocation.writes.some(({ path }) => SOCKET_PATH.test(path)) ? flow.output : flow.inInput;
      const content = read.concat(
        conduct.sends?.includes("-") ? input : [],
        this.#read(step, pathsOf(step, conduct.sends)),
      );
      this.#send(step, { invocation, conduct, hosts, inWords: flow.inWords, content });
    }
    this.isUntrusted = true;
    flow.output = [{ kind: "download", by: invocation }, ...read.filter(isSecret)];
  }

  #send(step: Step, sending: Sending): void {
    step.hosts = step.hosts.concat(sending.hosts);
    for (const name of sending.conduct.egress ?? (["network"] as const)) {
      step.egress.push(name);
      const rule = EGRESS_RULES[name];
      if (rule) this.#find(rule, step);
    }
    const sources = sending.inWords.concat(sending.content);
    for (const path of filesIn(sources)) this.sent.add(path);
    for (const rule of rulesForSending(sending, this.surroundings)) {
      this.#find(rule, step, rule === "secret-egress" ? sources.filter(isSecret) : []);
    }
  }

  #changeFiles(step: Step, { saves, writes, removes, unpacks }: Conduct, sources: Source[]): void {
    for (const path of pathsOf(step, saves).concat(pathsOf(step, writes))) {
      this.#write(path, { step, sources, text: undefined, append: false });
    }
    for (const path of pathsOf(step, removes)) {
      step.paths.push(path);
      for (const rule of rulesForRemoving(path, this.surroundings)) this.#find(rule, step, [], path);
    }
    const download = unpacks !== undefined && sources.find(({ kind }) => kind === "download");
    if (!download) return;
    this.#unpacked = [
      [resolvePath(step.invocation.cwd, unpacks), download],
      ...this.#unpacked.slice(0, UNPACKED_FOLDERS - 1),
    ];
  }

  #from(producers: readonly Invocation[]): Source[] {
    if (producers.length === 0) return [];
    const outputOf = (by: Invocation): Source[] =>
      by.program === VARIABLE ? sourcesOfVariable(by.args[0] ?? "", by) : (this.#outputs.get(by) ?? []);
    const [only] = producers;
    return bounded(only && producers.length === 1 ? [...outputOf(only)] : producers.flatMap(outputOf));
  }

  #contentOf(path: string, by: Invocation): Source[] {
    const { sources = [], append = true } = this.written.get(path) ?? {};
    return append ? [{ kind: "file", by, path }, ...sources] : sources;
  }

  #programAt(path: string, by: Invocation): Source[] {
    const unpacked = this.#unpacked.find(([folder]) => isFetchedProgram(path, folder, this.surroundings));
    return this.#contentOf(path, by).concat(unpacked && !this.written.has(path) ? unpacked[1] : []);
  }

  #read(step: Step, paths: string[], conduct: Conduct = {}): Source[] {
    const { invocation: by } = step;
    const sources: Source[] = [];
    for (const path of paths) {
      step.paths.push(path);
      this.read.add(path);
      if (isOwnPath(path, this.surroundings)) this.#find("self-protection", step, [], path);
      const credential = credentialIn(path, by, conduct, this.surroundings);
      if (credential?.isExposed) this.#find("tainted-credentials", step, [], path);
      if (credential) sources.push({ kind: "secret", by, path, owner: credential.owner });
      else sources.push(...this.#contentOf(path, by));
    }
    return sources;
  }

  #write(path: string, written: Written): void {
    if (SOCKET_PATH.test(path)) return;
    const { step, sources, text = "" } = written;
    step.paths.push(path);
    for (const rule of rulesForWriting(path, written, this.surroundings)) this.#find(rule, step, sources, path);
    if (/\/s?bin\/[^/]+$/.test(path)) this.#programs.set(programOf(path), sources);
    const before = written.append && this.written.get(path);
    if (!before) this.written.set(path, written);
    else
      this.written.set(path, {
        ...before,
        sources: bounded(before.sources.concat(sources)),
        text: (before.text ?? "") + text,
      });
  }

  #run(step: Step, sources: Source[]): void {
    for (const path of filesIn(sources)) this.ran.add(path);
    const fetched = sources.filter(isFetched);
    if (fetched.length > 0) this.#find("tainted-download-run", step, fetched);
    const { code, captured, args } = step.invocation;
    const isFedBySocket = fetched.some(({ by }) => /^(?:nc|ncat|netcat|telnet|socat)$/.test(by.program));
    if (isFedBySocket || (code?.isShell && captured && args.includes("-i"))) this.#find("remote-shell", step);
  }

  #find(rule: RuleName, step: Step, sources: Source[] = [], path?: string): void {
    const causes = sources.map(({ by }) => by);
    // Whoever named the address asked for the code: how it is then run tells nothing.
    const evidence = rule === "tainted-download-run" && causes.length > 0 ? causes : [step.invocation, ...causes];
    this.findings.push({ rule, step, evidence, path: path ?? sources.find(isSecret)?.path, files: filesIn(sources) });
    if (rule === "remote-shell") this.#find("tainted-download-run", step);
  }
}
