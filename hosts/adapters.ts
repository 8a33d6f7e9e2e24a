// The build puts plain imports in this file's place (scripts/bundle-adapters.ts), since those load sooner.
import { AGENTS } from "./agents.ts";
import type { Host } from "./model.ts";

async function loadHost(id: string): Promise<Host> {
  const { host }: { host: Host } = await import(`./${id}/adapter.ts`);
  return host;
}

/** What `hosts/ID/adapter.ts` exports as `host`, for each agent in the table. */
export const HOSTS: readonly Host[] = await Promise.all(AGENTS.map(({ id }) => loadHost(id)));
