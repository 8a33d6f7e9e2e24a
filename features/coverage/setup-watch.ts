import { InputError } from "../../common/errors.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { AGENTS } from "../../hosts/agents.ts";
import { loadAgent } from "../../hosts/load-agent.ts";
import { checkHooks, filesOf, isFit, stampOfSettings } from "./check.ts";
import { type Setup, setupFiles, setupsIn } from "./setups.ts";
import type { Hooks } from "./signed.ts";

export interface Found extends Pick<Setup, "since" | "until"> {
  id: string;
  hooks: Hooks;
  /** Its project has been deleted. */
  isGone?: boolean;
}

/** The user can write that file. Where it is damaged or hidden, no setup of theirs is known to be there. */
async function readableSetupsIn(path: string): Promise<Setup[]> {
  try {
    const setups = isFit(await stampOfSettings(path)) ? setupsIn(path) : [];
    return setups.filter(({ agent }) => AGENTS.some(({ id }) => id === agent));
  } catch (error) {
    if (error instanceof InputError || codeOf(error) === "EACCES") return [];
    throw error;
  }
}

/** Finds the state of every setup's hooks, and tells when it is worth finding again. */
export class SetupWatch {
  readonly #paths: Paths;
  #files: string[] = [];
  /** Of those files: when the states were found, and at the last look. */
  #stamps: string | undefined;
  #latest: string | undefined;

  constructor(paths: Paths) {
    this.#paths = paths;
  }

  /** `once-settled` waits for a second look that finds the same, so that a file is not judged half written. */
  async hasChanged(when: "now" | "once-settled"): Promise<boolean> {
    const before = this.#latest;
    this.#latest = (await Promise.all(this.#files.map(stampOfSettings))).join();
    return this.#latest !== this.#stamps && (when === "now" || this.#latest === before);
  }

  async find(): Promise<Found[]> {
    const stamps = new Map<string, string>();
    // Each is noted before it is read, so that a change in between shows at the next look.
    const note = async (files: string[]): Promise<void> => {
      for (const file of files) if (!stamps.has(file)) stamps.set(file, await stampOfSettings(file));
    };
    const records = setupFiles(this.#paths);
    await note(records);
    const found: Found[] = [];
    for (const setup of (await Promise.all(records.map(readableSetupsIn))).flat()) {
      const { settings, since, until, project, managed } = setup;
      let state: Hooks["state"] | undefined = "removed";
      if (until === undefined) {
        const agent = await loadAgent(setup.agent);
        await note([settings]);
        await note(filesOf(this.#paths, agent, setup));
        state = await checkHooks(this.#paths, agent, setup);
      }
      const scope = managed ? "managed" : project === null ? "user" : "project";
      const hooks: Hooks = { agent: setup.agent, scope, state: state ?? "on" };
      found.push({ id: `${since} ${settings}`, since, until, hooks, isGone: state === undefined });
    }
    [this.#files, this.#stamps] = [[...stamps.keys()], [...stamps.values()].join()];
    return found;
  }
}
