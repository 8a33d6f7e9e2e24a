// Whether one of the user's rules or exceptions holds for a step.
import { absolutePath, isWithin } from "../places.ts";
import type { Conditions } from "../settings.ts";
import type { Surroundings } from "../surroundings.ts";
import { matchesWildcard } from "../text.ts";
import type { Step } from "./step.ts";

/**
 * A rule holds if `some` host and path of a step match. An exception holds only if `every` one does,
 * so that one allowed host can't carry another along. Without a step, only the tool and the project can match.
 */
export function holds(
  conditions: Conditions,
  quantifier: "some" | "every",
  tool: string,
  step: Step | undefined,
  { cwd, home }: Surroundings,
): boolean {
  const matches = (values: string[] = [], isMatch: (value: string) => boolean): boolean =>
    values.length > 0 && values[quantifier](isMatch);
  const { tool: tools, action, project, command, host, path, egress } = conditions;
  const isPath = (file: string, given: string): boolean => {
    const pattern = given.startsWith("*") ? given : absolutePath(cwd, given, home);
    return matchesWildcard(pattern, file) || isWithin(file, pattern);
  };
  const lines = step ? [[step.invocation.program, ...step.invocation.args].join(" "), step.invocation.line] : [];
  const isCommand = (pattern: string): boolean =>
    lines.some((line) => matchesWildcard(pattern, line) || matchesWildcard(`${pattern} *`, line));
  return (
    (!tools || tools.some((pattern) => matchesWildcard(pattern, tool))) &&
    (!action || action.some((kind) => kind === step?.kind)) &&
    (!project || project.some((given) => isWithin(cwd, absolutePath("/", given, home)))) &&
    (!command || command.some(isCommand)) &&
    (!host || matches(step?.hosts, (name) => host.some((pattern) => matchesWildcard(pattern, name)))) &&
    (!path || matches(step?.paths, (file) => path.some((given) => isPath(file, given)))) &&
    (!egress || egress.some((name) => step?.egress.includes(name)))
  );
}
