import { existsSync } from "node:fs";
import { isOnPath } from "../common/path-search.ts";
import type { Agent } from "./agent.ts";
import { AGENTS } from "./agents.ts";

/** `id` must be in the table. The bundler makes a chunk of each file that fits this path. */
export async function loadAgent(id: string): Promise<Agent> {
  const { agent }: { agent: Agent } = await import(`./${id}/agent.ts`);
  return agent;
}

export function loadAgents(): Promise<Agent[]> {
  return Promise.all(AGENTS.map(({ id }) => loadAgent(id)));
}

export function isInstalled(agent: Agent): boolean {
  return existsSync(agent.folder()) || agent.programs.some((program) => isOnPath(program));
}
