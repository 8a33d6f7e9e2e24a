// An event's command lines, parsed once for all who need them.
import { KNOWN_AGENTS } from "../../../hosts/known-agents.ts";
import type { Action } from "../../../hosts/model.ts";
import { LIMITS } from "../limits.ts";
import { absolutePath } from "../places.ts";
import { Recent } from "../recent.ts";
import type { Surroundings } from "../surroundings.ts";
import { Budget } from "./budget.ts";
import { type Reading, readCommand } from "./walk.ts";

type ShellAction = Action & { kind: "shell" };

const PROJECT_VARIABLES = KNOWN_AGENTS.flatMap(({ projectVariable }) => projectVariable ?? []);

/** The variables whose values are known without the agent's environment. */
export function environmentOf({ home, receiptsHome, cwd }: Surroundings): Record<string, string> {
  const environment: Record<string, string> = { HOME: home, IFS: " ", TMPDIR: "/tmp", RECEIPTS_HOME: receiptsHome };
  for (const name of PROJECT_VARIABLES) environment[name] = cwd;
  return environment;
}

const recent = new Recent<Reading>();

export class ShellActions {
  readonly surroundings: Surroundings;
  readonly budget: Budget;
  readonly #readings = new Map<ShellAction, Reading>();

  /** Reading throws `TooSlow` past `deadline`. */
  constructor(surroundings: Surroundings, deadline?: number) {
    this.surroundings = surroundings;
    this.budget = new Budget(deadline);
  }

  folderOf({ cwd = "." }: ShellAction): string {
    return absolutePath(this.surroundings.cwd, cwd.slice(0, LIMITS.pathLength), this.surroundings.home);
  }

  read(action: ShellAction): Reading {
    const { command, language } = action;
    if (language || command === undefined)
      return { invocations: [], problem: language ? "PowerShell is not parsed" : "it has no command" };
    const reading = this.#readings.get(action) ?? this.#readLine(command, this.folderOf(action));
    this.#readings.set(action, reading);
    return reading;
  }

  #readLine(command: string, folder: string): Reading {
    const { surroundings, budget } = this;
    const read = (): Reading => readCommand(command, folder, environmentOf(surroundings), budget);
    return recent.get(command, [surroundings, folder], read, () => budget.isSmall);
  }
}
