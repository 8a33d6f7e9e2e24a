import { checksIn } from "../../daemon/checks/exit-status.ts";
import type { CheckKind } from "../../daemon/checks/kinds.ts";
import { wasCut } from "../../daemon/prepare/keep.ts";
import type { Call } from "../../store/views/fold.ts";

export interface Check {
  /** The whole command line. */
  command: string;
  kinds: CheckKind[];
  result: "passed" | "failed" | "unknown";
  /** The first sequence of its call. */
  call: number;
  /** The tree that it ran on, where that is known. */
  tree?: string;
  /** The end of what it printed, while content is kept. */
  output?: string;
}

/** The result follows from the signed command and the call's signed outcome, however late that came. */
export function checkOf({ actions = [], cause, sequence, status }: Call): Check | undefined {
  const [action] = actions.filter((one) => one.kind === "shell");
  if (action?.command === undefined || action.language || cause === "denied" || cause === "invalid") return undefined;
  const { command } = action;
  const checks = checksIn(command);
  if (!checks) return undefined;
  const isWhole = !wasCut(command) && cause === undefined;
  const [passed, failed] = [status === "success" && checks.showsPass, status === "failure" && checks.showsFailure];
  const result = isWhole && passed ? "passed" : isWhole && failed ? "failed" : "unknown";
  return { command, kinds: checks.kinds, result, call: sequence };
}

/** Those that failed, and after which no check of the same kind has passed. `checks` are in order. */
export function standingFailures(checks: Check[]): Check[] {
  const latest = new Map<CheckKind, Check>();
  for (const check of checks) if (check.result !== "unknown") for (const kind of check.kinds) latest.set(kind, check);
  return [...new Set(latest.values())].filter(({ result }) => result === "failed");
}

/** The check that stood as failed when one of these calls made a commit. One that the same call passed counts for it. */
export function failureBefore(calls: number[], checks: Check[]): Check | undefined {
  const earlier = checks.filter(({ call, result }) =>
    calls.some((own) => call < own || (call === own && result === "passed")),
  );
  return standingFailures(earlier).at(-1);
}
