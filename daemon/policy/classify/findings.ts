// Turns effects, and the user's own rules, into findings, less what the user's exceptions lift.
import type { Finding } from "../classification.ts";
import { LIMITS } from "../limits.ts";
import { NOUNS } from "../nouns.ts";
import { absolutePath, withFolders } from "../places.ts";
import { namesLifting, RULE_NAMES, rulesOver } from "../rules.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Surroundings } from "../surroundings.ts";
import type { Call } from "./actions.ts";
import { holds } from "./conditions.ts";
import { causesOf, Evidence } from "./evidence.ts";
import type { Flow } from "./flow.ts";
import type { Step, StepEffect } from "./step.ts";

export const UNPARSED: Finding = { rules: ["unparsed"], evidence: [], requests: [] };

export class Findings {
  readonly evidence: Evidence;
  readonly #call: Call;
  readonly #surroundings: Surroundings;

  constructor(call: Call) {
    this.#call = call;
    this.#surroundings = call.flow.workspace.surroundings;
    this.evidence = new Evidence(this.#surroundings, call.flow.budget);
  }

  isExcused(rule: string, steps: (Step | undefined)[]): boolean {
    return this.#surroundings.policy.exceptions.some(
      (exception) =>
        namesLifting(rule).some((name) => exception.rule.includes(name)) &&
        steps.some((step) => holds(exception, "every", this.#call.tool, step, this.#surroundings)),
    );
  }

  /** The rules that are lifted for every step. */
  excusedIn(steps: Step[]): string[] {
    const names = [...RULE_NAMES, ...this.#surroundings.policy.rules.map(({ name }) => name)];
    return names.filter((rule) =>
      (steps.length > 0 ? steps : [undefined]).every((step) => this.isExcused(rule, [step])),
    );
  }

  /** `stepOf` has the steps of the flow that it was found in. */
  ofEffect(found: StepEffect, stepOf?: Map<Invocation, Step>, written?: string[]): Finding {
    const { effect, step, path, isUsual, unlessCreated, ifBegunIn, names = [] } = found;
    const isLoose = (name: string): boolean => effect !== "outward" && Object.hasOwn(NOUNS, name);
    // An exception for a host holds for what is downloaded from it, whichever command then runs that.
    const causes = effect.endsWith("-run") ? causesOf(found).map((cause) => stepOf?.get(cause)) : [step];
    return {
      rules: rulesOver(effect).filter((rule) => !causes.every((cause) => this.isExcused(rule, [cause, step]))),
      evidence: this.evidence.ofEffect(found, written).slice(0, LIMITS.phrases),
      requests: this.evidence.requestsFor({ ...found, names: names.filter((name) => !isLoose(name)) }),
      looseRequests: this.evidence.requestsByName(found, names.filter(isLoose)),
      isUsual,
      unlessCreated: unlessCreated && path ? this.evidence.ofFiles(withFolders(path)) : undefined,
      ifBegunIn: ifBegunIn && this.evidence.ofFiles(ifBegunIn),
    };
  }

  ofFlow(
    { effects, steps }: Pick<Flow, "effects" | "steps">,
    phrasesByPath?: Map<string | undefined, string[]>,
  ): Finding[] {
    const stepOf = effects.length > 0 ? new Map(steps.map((step) => [step.invocation, step])) : undefined;
    const found = effects
      .slice(0, LIMITS.effects)
      .map((one) => this.ofEffect(one, stepOf, phrasesByPath?.get(one.path)));
    return [...found, ...this.#ofOwnRules(steps)];
  }

  /** A rule for a project also holds in a session that began there. */
  #ofOwnRules(steps: Step[]): Finding[] {
    const { policy, home } = this.#surroundings;
    return policy.rules.flatMap(({ project, ...rule }) => {
      const meets = (step: Step | undefined): boolean => holds(rule, "some", this.#call.tool, step, this.#surroundings);
      const met = (steps.length > 0 ? steps : [undefined]).filter(
        (step) => meets(step) && !this.isExcused(rule.name, [step]),
      );
      if (met.length === 0) return [];
      const isHere = holds({ project }, "some", "", undefined, this.#surroundings);
      return {
        rules: rule.tainted ? [rule.name, "unread-source"] : [rule.name],
        evidence: met
          .flatMap((step) => (step ? this.evidence.ofCommand(step.invocation) : []))
          .slice(0, LIMITS.phrases),
        requests: [],
        ifBegunIn: isHere
          ? undefined
          : this.evidence.ofFiles(project?.map((given) => absolutePath("/", given, home)) ?? []),
      };
    });
  }
}
