import type { Feature } from "../../daemon/feature.ts";
import { hostNamed } from "../../hosts/index.ts";

const REMEMBERED_SUBAGENTS = 4096;

/**
 * Some agents give a subagent a session of its own, and name only its parent, which may be a subagent too.
 * This keeps the events of all of them in the session that the user began.
 */
export function subagents(): Feature {
  /** By the agent and the subagent's id, oldest first. */
  const sessions = new Map<string, string>();
  return {
    route(event) {
      const { sessionId, facts } = event;
      const channel = facts.missed?.channel ?? event.channel;
      if (sessionId === undefined || !hostNamed(channel)) return;
      const session = sessions.get(`${channel} ${sessionId}`);
      if (session !== undefined) event.sessionId = session;
      if (facts.agent_id === undefined) return;
      sessions.set(`${channel} ${facts.agent_id}`, session ?? sessionId);
      if (sessions.size > REMEMBERED_SUBAGENTS) sessions.delete(sessions.keys().next().value ?? "");
    },
  };
}
