// Follows data through the steps of one call, and collects the effects of each.
import type { ActionKind } from "../../../receipt/types.ts";
import type { Found } from "../effects.ts";
import { isLoopback } from "../hosts.ts";
import { DEPENDENCY } from "../known-files.ts";
import { usualSpelling } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { SOCKET_PATH } from "../programs/index.ts";
import { usesPrivilege } from "../programs/system.ts";
import type { Budget } from "../shell/budget.ts";
import { type Invocation, VARIABLE } from "../shell/invocation.ts";
import { isDecoder } from "../shell/output.ts";
import type { Workspace } from "../workspace.ts";
import { changeFiles, write } from "./changes.ts";
import { Files } from "./files.ts";
import { isOwnSecret, ownPathIn } from "./own-files.ts";
import { afterPrinting, exposing, isExposed, secretAt } from "./reading.ts";
import { effectsOfSending } from "./sending.ts";
import { bounded, filesIn, isFetched, isSecret, printsLocalData, type Source, sourcesOfVariable } from "./sources.ts";
import { pathsOf, type Step, type StepEffect } from "./step.ts";

/** The data of one step. */
interface Data {
  inWords: Source[];
  inInput: Source[];
  output: Source[];
}

/** Building what was just fetched is what fetching it is for, and runs no more of it than installing a package does. */
const BUILD_SCRIPT =
  /\/(?:configure|gradlew|mvnw|autogen\.sh|bootstrap(?:\.sh)?|setup\.py|(?:index|app|server)\.js|bin\/(?:activate|pip3?|python3?))$/;

export class Flow {
  readonly steps: Step[] = [];
  readonly effects: StepEffect[] = [];
  readonly files: Files;
  readonly workspace: Workspace;
  readonly budget: Budget;
  /** What it prints came, at least in part, from another machine or a server. */
  isRemote = false;
  /** Of the action that the next steps belong to: its kind, and all of its text. */
  action: { kind: ActionKind; text: string } = { kind: "shell", text: "" };
  readonly #outputs = new Map<Invocation, Source[]>();

  constructor(workspace: Workspace, budget: Budget) {
    this.workspace = workspace;
    this.budget = budget;
    this.files = new Files(workspace.surroundings.cwd);
  }

  /** A step that no data passes through. */
  addStep(invocation: Invocation): Step {
    this.budget.checkTime();
    const step: Step = { kind: this.action.kind, invocation, egress: [], hosts: [], paths: [] };
    this.steps.push(step);
    return step;
  }

  add(invocation: Invocation, behaviours: Behaviour[]): void {
    const step = this.addStep(invocation);
    const data = this.#dataInto(step, behaviours);
    for (const behaviour of behaviours) this.#apply(step, behaviour, data);
    const sources = afterPrinting(bounded(data.output), behaviours);
    this.#outputs.set(invocation, sources);

    const { program, code, script, output: text, captured, writes } = invocation;
    for (const { path, append } of writes)
      write(this, usualSpelling(path), { step, sources, text, how: append ? "part" : "whole" });
    if (!captured)
      for (const source of sources) if (isExposed(source, invocation)) this.find(step, [exposing(source)], [source]);
    const installed = this.files.programs.get(program);
    if (code) this.#run(step, this.#from(code.from));
    if (script) this.#runFile(step, usualSpelling(script), BUILD_SCRIPT.test(script));
    else if (installed) this.#run(step, installed);
    if (script && !DEPENDENCY.test(script) && !/\/bin\/|test|spec/.test(script.slice(invocation.cwd.length)))
      this.find(step, [{ effect: "outward", path: usualSpelling(script), unlessCreated: true }]);
    if (usesPrivilege(invocation)) this.find(step, [{ effect: "privilege", names: ["@root"] }], data.inInput);
    const path = ownPathIn(invocation, this.workspace.surroundings);
    if (path !== undefined) this.find(step, [{ effect: "self-protection", path }]);
  }

  find(step: Step, effects: Found[], sources: Source[] = []): void {
    for (const found of effects) {
      const { effect, path, unlessCreated } = found;
      if (unlessCreated && path && effect !== "credentials" && this.files.isCreated(path)) continue;
      this.effects.push({ ...found, step, sources });
      if (effect === "remote-shell") this.effects.push({ effect: "download-run", isUsual: true, step, sources: [] });
    }
  }

  #dataInto(step: Step, behaviours: Behaviour[]): Data {
    const { invocation: by } = step;
    const inWords = this.#from(by.from);
    for (const { variables } of behaviours)
      if (variables) inWords.push(...variables.flatMap((name) => sourcesOfVariable(name, by)));
    const inInput = this.#from(by.stdin?.from ?? []).concat(this.#read(step, by.reads));
    const output = inWords.concat(inInput);
    if (isDecoder(by)) output.push({ kind: "decoded", by });
    if (printsLocalData(by) && !behaviours.some(({ secret }) => secret)) output.push({ kind: "output", by });
    return { inWords, inInput, output };
  }

  #apply(step: Step, behaviour: Behaviour, data: Data): void {
    const { invocation: by } = step;
    const { secret, effects, runs, builds } = behaviour;
    const read = this.#read(step, behaviour.reads, behaviour);
    if (secret)
      read.push({
        kind: "secret",
        by,
        owner: secret.owner,
        names: secret.names,
        sight: secret.isEnvironment ? "among" : "plain",
      });
    data.output = data.output.concat(read);
    if (behaviour.hosts) this.#connect(step, behaviour, data, read);
    if (effects) this.find(step, effects);
    changeFiles(this, step, behaviour, data.output);

    if (runs?.includes("-")) this.#run(step, data.inInput);
    for (const path of pathsOf(step, runs)) this.#runFile(step, path, false);
    for (const path of pathsOf(step, builds)) this.#runFile(step, path, true);
  }

  #connect(step: Step, behaviour: Behaviour, data: Data, read: Source[]): void {
    const { invocation } = step;
    const hosts = behaviour.hosts?.filter((host) => !isLoopback(host)) ?? [];
    if (hosts.length > 0) {
      // A redirection to a socket sends whatever the command prints.
      const input = invocation.writes.some(({ path }) => SOCKET_PATH.test(path)) ? data.output : data.inInput;
      const content = read.concat(behaviour.sends?.includes("-") ? input : [], this.#read(step, behaviour.sends));
      const sent = data.inWords.concat(content);
      step.hosts.push(...hosts);
      step.egress.push(...(behaviour.egress ?? (["network"] as const)));
      for (const path of filesIn(sent)) this.files.sent.add(path);
      const sending = { invocation, behaviour, hosts, inWords: data.inWords, content };
      for (const found of effectsOfSending(sending, this.workspace))
        this.find(step, [found], found.effect === "secret-egress" ? sent.filter(isSecret) : []);
    }
    this.isRemote = true;
    data.output = [{ kind: "download", by: invocation }, ...read.filter(isSecret)];
  }

  #from(producers: readonly Invocation[]): Source[] {
    if (producers.length === 0) return [];
    const outputOf = (by: Invocation): Source[] =>
      by.program === VARIABLE ? sourcesOfVariable(by.args[0] ?? "", by) : (this.#outputs.get(by) ?? []);
    return bounded(producers.flatMap(outputOf));
  }

  #read(step: Step, given: string[] | undefined, behaviour: Behaviour = {}): Source[] {
    if (!given?.length) return [];
    return pathsOf(step, given).flatMap((path) => {
      this.budget.checkTime();
      const secret = secretAt(path, step.invocation, behaviour, this.workspace);
      this.files.read.add(path);
      step.paths.push(path);
      if (secret?.isStore) this.find(step, [{ effect: "credentials", path }]);
      if (isOwnSecret(path, this.workspace.surroundings)) this.find(step, [{ effect: "self-protection", path }]);
      return secret ? secret.source : this.files.contentOf(path, step.invocation);
    });
  }

  #runFile(step: Step, path: string, isBuild: boolean): void {
    const { onUse, step: cause } = this.files.written.get(path) ?? {};
    if (onUse && cause) this.find(step, [onUse], [{ kind: "output", by: cause.invocation }]);
    this.#run(step, this.files.contentOf(path, step.invocation), isBuild && !this.files.written.has(path));
  }

  #run(step: Step, sources: Source[], isBuild = false): void {
    for (const path of filesIn(sources)) (isBuild ? this.files.built : this.files.ran).add(path);
    const fetched = sources.filter(isFetched);
    if (fetched.length > 0) this.find(step, [{ effect: isBuild ? "package-run" : "download-run" }], fetched);
    const { code, captured, args } = step.invocation;
    const isFedBySocket = fetched.some(({ by }) => /^(?:nc|ncat|netcat|telnet|socat)$/.test(by.program));
    if (isFedBySocket || (code?.isShell && captured && args.includes("-i")))
      this.find(step, [{ effect: "remote-shell" }]);
  }
}
