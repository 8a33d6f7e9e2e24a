import type { Agent } from "./agent.ts";

/** `undefined` stands for a variable that is not set. */
export type Variables = Record<string, string | undefined>;

function assign(variables: Variables): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else if (process.env[name] !== value) process.env[name] = value;
  }
}

/** The variables that say where this agent's settings are, as they stand. */
export function variablesOf({ folderVariable }: Agent): Variables {
  return Object.fromEntries(["HOME", folderVariable ?? []].flat().map((name) => [name, process.env[name]]));
}

/** Asks about an agent's settings as it would find them with these variables. `ask` must not wait for anything. */
export function withVariables<Answer>(agent: Agent, variables: Variables, ask: () => Answer): Answer {
  const before = variablesOf(agent);
  assign(Object.fromEntries(Object.keys(before).map((name) => [name, variables[name]])));
  try {
    return ask();
  } finally {
    assign(before);
  }
}
