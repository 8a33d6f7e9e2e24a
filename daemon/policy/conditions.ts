// Which of the user's settings, rules and exceptions hold for a call.

import { expandHome, isWithin, resolvePath } from "./places.ts";
import type { Conditions, Project } from "./settings.ts";
import type { Step } from "./steps.ts";
import type { Surroundings } from "./surroundings.ts";
import { matchesWildcard } from "./text.ts";

type Place = Pick<Surroundings, "policy" | "cwd" | "home">;

const folderOf = (given: string, home: string): string => resolvePath("/", expandHome(given, home));

/** The innermost project that sets a value has the last word. */
export function projectSettings({ policy, cwd, home }: Place): Project {
  const around = Object.entries(policy.projects)
    .map(([given, project]) => ({ folder: folderOf(given, home), project }))
    .filter(({ folder }) => isWithin(cwd, folder))
    .sort((a, b) => a.folder.length - b.folder.length);
  return around.reduce((outer, { project }) => ({ ...outer, ...project }), policy);
}

/**
 * A rule holds if `some` host and path of a command match. An exception holds only if `every` one does,
 * so that one allowed host can't carry another along. Without a step, only the tool and the project can match.
 */
export function holds(
  conditions: Conditions,
  quantifier: "some" | "every",
  tool: string,
  step: Step | undefined,
  { cwd, home }: Place,
): boolean {
  const matches = (values: string[] = [], isMatch: (value: string) => boolean): boolean =>
    values.length > 0 && values[quantifier](isMatch);
  const { tool: tools, project, command, host, path, egress } = conditions;
  const line = step && [step.invocation.program, ...step.invocation.args].join(" ");
  const isPath = (file: string, given: string): boolean => {
    const pattern = given.startsWith("*") ? given : resolvePath(cwd, expandHome(given, home));
    return matchesWildcard(pattern, file) || isWithin(file, pattern);
  };
  const isCommand = (pattern: string): boolean =>
    [line, step?.invocation.line].some(
      (text) => text && (matchesWildcard(pattern, text) || matchesWildcard(`${pattern} *`, text)),
    );
  return (
    (!tools || tools.some((pattern) => matchesWildcard(pattern, tool))) &&
    (!project || project.some((given) => isWithin(cwd, folderOf(given, home)))) &&
    (!command || command.some(isCommand)) &&
    (!host || matches(step?.hosts, (name) => host.some((pattern) => matchesWildcard(pattern, name)))) &&
    (!path || matches(step?.paths, (file) => path.some((given) => isPath(file, given)))) &&
    (!egress || egress.some((name) => step?.egress.includes(name)))
  );
}
