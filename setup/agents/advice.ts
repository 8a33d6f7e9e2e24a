// What is left for the user to know or do.
import { shellWord } from "../../common/shell-words.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { TOKEN_VARIABLE, tokenPath } from "../../features/http/token.ts";
import type { Agent, Project } from "../../hosts/agent.ts";
import type { Plan } from "./plan.ts";

function httpAdvice(paths: Paths, { title }: Agent, port: number): string[] {
  return [
    `HTTP hooks need their token. Add this line to the shell that starts ${title}:`,
    `  export ${TOKEN_VARIABLE}="$(cat ${shellWord(tokenPath(paths))})"`,
    `${title} does not show the failures of an HTTP hook. \`receipts reconcile\` finds what it missed.`,
    `While the daemon is down, another local user could take port ${port}, and read the events and the token.`,
  ];
}

export function warningsFor(agent: Agent, project: Project): string[] {
  return [...new Set(agent.obstacles(project).map(({ message, fix }) => `Warning: ${message} ${fix}`))];
}

export function adviceFor(paths: Paths, { agent, wiring }: Plan, project: Project, isEnforcing: boolean): string[] {
  return [
    ...(agent.advice.always ?? []),
    ...(isEnforcing ? (agent.advice.enforcing ?? []) : []),
    ...(wiring.port === undefined ? [] : httpAdvice(paths, agent, wiring.port)),
    ...warningsFor(agent, project),
  ];
}
