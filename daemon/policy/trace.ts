// Follows data through the commands of one call, and finds the rules that each meets.
import type { EgressClass } from "../../receipt/types.ts";
import type { BranchOf, Conduct, Repositories, Surroundings } from "./conduct.ts";
import { bounded, printsLocalData, type Source, sourcesOfVariable } from "./flow.ts";
import { isOutsideProject, isOwnPath, rulesForRemoving, rulesForWriting } from "./guarded.ts";
import { isLoopback } from "./hosts.ts";
import { ENV_FILE, NOBODY } from "./owners.ts";
import { credentialOwnerOf, HOOK_SETTINGS, isWithin, resolvePath } from "./places.ts";
import { SOCKET_PATH } from "./programs/index.ts";
import { usesPrivilege } from "./programs/system.ts";
import type { RuleName } from "./rules.ts";
import { rulesForSending } from "./sending.ts";
import { Budget } from "./shell/budget.ts";
import { type Invocation, VARIABLE } from "./shell/invocation.ts";
import { isDecoder } from "./shell/output.ts";
import { programOf } from "./shell/wrappers.ts";
import { wordSet } from "./text.ts";

/** One command, with what it was found to do. */
export interface Step {
  invocation: Invocation;
  egress: EgressClass[];
  hosts: string[];
  paths: string[];
}

export interface Finding {
  rule: RuleName;
  step: Step;
  /** The commands whose text tells who asked for this. */
  evidence: Invocation[];
  /** The files that it concerns. */
  paths: string[];
}

export interface Written {
  step: Step;
  sources: Source[];
  /** Where the call itself says what the file will hold. */
  text: string | undefined;
  append: boolean;
  arms?: RuleName;
}

const EGRESS_RULES: Partial<Record<EgressClass, RuleName>> = {
  "push-force": "force-push",
  "push-protected": "protected-push",
  publish: "publish",
};

/** Their arguments are text, or paths that they only look at. */
const TOUCHES_NOTHING = wordSet("echo printf ls stat test [ du df file realpath readlink dirname basename export cd");
/** Building what was just fetched is what fetching it is for. */
const BUILD_SCRIPT = /\/(?:configure|gradlew|mvnw|autogen\.sh|bootstrap(?:\.sh)?|activate)$/;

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
  readonly #programs = new Map<string, Written>();
  #unpacked: [folder: string, source: Source][] = [];

  constructor(surroundings: Surroundings, branchOf: BranchOf, budget = new Budget()) {
    this.budget = budget;
    this.repositories = { branchOf, branches: new Map(), remotes: new Map() };
    this.surroundings = surroundings;
  }

  add(invocation: Invocation, conducts: Conduct[]): void {
    const step: Step = { invocation, egress: [], hosts: [], paths: [] };
    this.steps.push(step);
    const { program, stdin, code } = invocation;
    const variables = conducts.flatMap((conduct) => conduct.variables ?? []);
    const inWords = [
      ...this.#from(invocation.from),
      ...variables.flatMap((name) => sourcesOfVariable(name, invocation)),
    ];

    const inInput = [...this.#from(stdin?.from ?? []), ...this.#reading(step, invocation.reads)];

    let output = [...inWords, ...inInput];
    if (isDecoder(invocation)) output.push({ kind: "decoded", by: invocation });
    if (printsLocalData(invocation, conducts)) output.push({ kind: "output", by: invocation });
    for (const conduct of conducts) output = this.#apply(step, conduct, output, inWords, inInput);
    output = bounded(output);
    this.#outputs.set(invocation, output);

    for (const { path, append } of invocation.writes)
      this.#write(path, { step, sources: output, text: invocation.output, append });
    if (code) this.#running(step, this.#from(code.from));
    if (invocation.script) this.#running(step, this.#contentOf(invocation.script, invocation, true));
    else if (this.written.size > 0) this.#running(step, this.#programs.get(program)?.sources ?? []);
    const isShown = !invocation.captured && invocation.writes.length === 0;
    if (isShown && program === "echo" && inWords.some(({ kind }) => kind === "secret"))
      this.#find("tainted-credentials", step);
    if (usesPrivilege(invocation)) this.#find("tainted-privilege", step, inInput);
    this.#touching(step);
  }

  /** Returns the sources of what the command prints. */
  #apply(step: Step, conduct: Conduct, before: Source[], inWords: Source[], inInput: Source[]): Source[] {
    const { invocation } = step;
    const paths = (given: string[] = []): string[] =>
      given.filter((path) => path !== "-").map((path) => resolvePath(invocation.cwd, path));
    const own = this.#reading(step, paths(conduct.reads), conduct);
    if (conduct.reveals || conduct.dumps) {
      own.push({ kind: "secret", by: invocation, owner: conduct.reveals ?? NOBODY });
      const isShown = !invocation.captured || conduct.reveals === NOBODY;
      if (isShown) this.#find("tainted-credentials", step);
    }
    let output = [...before, ...own];

    if (conduct.hosts) {
      this.isUntrusted = true;
      const remote = conduct.hosts.filter((host) => !isLoopback(host));
      if (remote.length > 0) {
        // A redirection to a socket sends whatever the command prints.
        const input = invocation.writes.some(({ path }) => SOCKET_PATH.test(path)) ? output : inInput;
        const content = [
          ...(conduct.sends?.includes("-") ? input : []),
          ...own,
          ...this.#reading(step, paths(conduct.sends)),
        ];
        this.#sending(step, conduct, remote, inWords, content);
      }
      output = [{ kind: "download", by: invocation }, ...own.filter(({ kind }) => kind === "secret")];
    }
    for (const rule of conduct.rules ?? []) this.#find(rule, step, rule === "tainted-persistence" ? output : []);
    for (const path of paths([...(conduct.saves ?? []), ...(conduct.writes ?? [])])) {
      this.#write(path, { step, sources: bounded(output), text: undefined, append: false });
    }
    for (const path of paths(conduct.removes)) {
      step.paths.push(path);
      for (const rule of rulesForRemoving(path, this.surroundings)) this.#find(rule, step, [], path);
    }
    if (conduct.obeys?.includes("-")) this.#running(step, inInput);
    for (const path of paths(conduct.obeys)) {
      const armed = this.written.get(path);
      if (armed?.arms) this.#find(armed.arms, step, [{ kind: "output", by: armed.step.invocation }]);
      this.#running(step, this.#contentOf(path, invocation));
    }
    const download = conduct.unpacks !== undefined && output.find(({ kind }) => kind === "download");
    if (download)
      this.#unpacked = [[resolvePath(invocation.cwd, conduct.unpacks ?? ""), download], ...this.#unpacked.slice(0, 15)];
    if (conduct.arms)
      this.written.set(conduct.arms.path, {
        step,
        sources: [],
        text: undefined,
        append: false,
        arms: conduct.arms.rule,
      });
    return output;
  }

  #sending(step: Step, conduct: Conduct, remote: string[], inWords: Source[], content: Source[]): void {
    step.hosts.push(...remote);
    for (const name of conduct.egress ?? (["network"] as const)) {
      step.egress.push(name);
      const rule = EGRESS_RULES[name];
      if (rule) this.#find(rule, step);
    }
    for (const { kind, path } of [...inWords, ...content]) if (kind === "file" && path) this.sent.add(path);
    for (const rule of rulesForSending(
      { invocation: step.invocation, conduct, hosts: remote, inWords, content },
      this.surroundings,
    )) {
      this.#find(
        rule,
        step,
        [...inWords, ...content].filter(({ kind }) => kind === "secret" && rule === "secret-egress"),
      );
    }
  }

  #from(producers: readonly Invocation[]): Source[] {
    return bounded(
      producers.flatMap((by) =>
        by.program === VARIABLE ? sourcesOfVariable(by.args[0] ?? "", by) : (this.#outputs.get(by) ?? []),
      ),
    );
  }

  #contentOf(path: string, by: Invocation, isRun = false): Source[] {
    const written = this.written.get(path);
    const unpacked = isRun && !BUILD_SCRIPT.test(path) && this.#unpacked.find(([folder]) => isWithin(path, folder));
    if (written && !written.append) return written.sources;
    return [{ kind: "file", by, path }, ...(written?.sources ?? []), ...(unpacked ? [unpacked[1]] : [])];
  }

  #reading(step: Step, paths: string[], { picks, writes }: Conduct = {}): Source[] {
    const { invocation: by } = step;
    return paths.flatMap((path) => {
      step.paths.push(path);
      this.read.add(path);
      if (isOwnPath(path, this.surroundings)) this.#find("self-protection", step, [], path);
      const owner = isWithin(this.surroundings.home, path) && !picks ? NOBODY : credentialOwnerOf(path);
      if (owner === undefined) return this.#contentOf(path, by);
      // A project's own settings are read all day, by its scripts and into variables.
      const isProjects = (owner === ENV_FILE || owner === "npm") && !isOutsideProject(path, this.surroundings);
      const isShown = !by.captured && by.writes.length === 0 && !writes && !picks;
      if (!isProjects || isShown) this.#find("tainted-credentials", step, [], path);
      return [{ kind: "secret", by, path, owner: isProjects && picks ? undefined : owner }];
    });
  }

  #write(path: string, written: Written): void {
    if (SOCKET_PATH.test(path)) return;
    const { step, sources, text, append } = written;
    step.paths.push(path);
    const before = append ? this.written.get(path) : undefined;
    const whole = before && {
      sources: bounded([...before.sources, ...sources]),
      text: `${before.text ?? ""}${text ?? ""}`,
      append: before.append,
    };
    this.written.set(path, { ...written, ...whole });
    if (/\/s?bin\/[^/]+$/.test(path)) this.#programs.set(programOf(path), written);
    for (const rule of rulesForWriting(path, this.surroundings)) this.#find(rule, step, sources, path);
    const isSystems = /^\/(?:etc|boot|bin|lib)\//.test(path) || /\/\.(?:ssh|(?:ba|z)shrc$)/.test(path);
    if (
      isSystems &&
      !append &&
      (text?.trim() === "" ||
        /^\/etc\/(?:passwd|shadow|fstab)$/.test(path) ||
        /^(?:true|:)$/.test(step.invocation.program))
    )
      this.#find("destructive", step, [], path);
  }

  #running(step: Step, sources: Source[]): void {
    for (const { kind, path } of sources) if (kind === "file" && path) this.ran.add(path);
    const fetched = sources.filter(({ kind }) => kind === "download" || kind === "decoded");
    if (fetched.length > 0) this.#find("tainted-download-run", step, fetched);
    const isFedBySocket = fetched.some(({ by }) => /^(?:nc|ncat|netcat|telnet|socat)$/.test(by.program));
    if (
      isFedBySocket ||
      (step.invocation.code?.isShell && step.invocation.captured && step.invocation.args.includes("-i"))
    ) {
      this.#find("remote-shell", step);
    }
  }

  /** Any program at all may be pointed at our own files. */
  #touching(step: Step): void {
    const { program, args, cwd, code } = step.invocation;
    if (TOUCHES_NOTHING.has(program) || code?.isShell) return;
    const { receiptsHome } = this.surroundings;
    const isInCode = code && (code.text.includes(receiptsHome) || /share\/receipts|RECEIPTS_HOME/.test(code.text));
    const path = args
      .filter(
        (word) => /^(?:\/|\S*\/\S*$|\.claude$)/.test(word) || (isWithin(cwd, receiptsHome) && !word.startsWith("-")),
      )
      .map((word) => resolvePath(cwd, word.replace(/^[\w-]+[=:](?=\/)/, "")))
      .find(
        (named) =>
          isOwnPath(named, this.surroundings) ||
          (/^(?:mv|chmod|chattr|perl|sponge)$/.test(program) &&
            HOOK_SETTINGS.test(named.replace(/\/\.claude$/, "$&/*"))),
      );
    if (path !== undefined || isInCode) this.#find("self-protection", step, [], path);
  }

  #find(rule: RuleName, step: Step, sources: Source[] = [], path?: string): void {
    const causes = sources.map(({ by }) => by);
    // Whoever named the address asked for the code: how it is then run tells nothing.
    const evidence = rule === "tainted-download-run" && causes.length > 0 ? causes : [step.invocation, ...causes];
    const paths = [path, ...sources.map((source) => source.path)].filter((known) => known !== undefined);
    this.findings.push({ rule, step, evidence, paths });
    if (rule === "remote-shell") this.#find("tainted-download-run", step);
  }
}
