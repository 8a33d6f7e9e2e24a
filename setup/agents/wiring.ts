// Which hooks an agent gets.
import type { Config } from "../../daemon/config/schema.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { hookUrl } from "../../features/http/limits.ts";
import { TOKEN_VARIABLE } from "../../features/http/token.ts";
import { withLessonsHook } from "../../features/lessons/project/setup.ts";
import type { Agent, AgentEvent } from "../../hosts/agent.ts";
import { DEFAULT_AGENT } from "../../hosts/agents.ts";
import { type Hook, homeOf, isLessonsHook, isOurHttpHook, type NewHook } from "../../hosts/hook-file.ts";
import { type Choices, isEnforcing } from "./choices.ts";

/** Above the hook's own longest wait, so that it is the hook that gives up, and leaves a gap note. */
const TIMEOUT_SECONDS = 60;

export interface Wiring {
  /** The hooks start the daemon, since no service manager does. */
  start: boolean;
  enforce: boolean;
  lessons: boolean;
  /** Set for HTTP hooks. */
  port: number | undefined;
}

export const startsDaemon = (hook: Hook): boolean => homeOf(hook) !== undefined && hook.words.includes("--start");

/** As the hooks that are there have it, apart from `choices` and what `config.toml` decides. */
export function wiringOf(agent: Agent, hooks: Hook[], config: Config, { http, lessons }: Choices = {}): Wiring {
  const usesHttp = agent.options.includes("http") && (http ?? hooks.some(isOurHttpHook));
  return {
    start: hooks.some(startsDaemon),
    enforce: agent.options.includes("enforce") && isEnforcing(config),
    lessons: agent.options.includes("lessons") && (lessons ?? hooks.some(isLessonsHook)),
    port: usesHttp ? config.http.port : undefined,
  };
}

export function hookWords(paths: Paths, agent: Agent): string[] {
  return [paths.hook, "--home", paths.home, ...(agent.id === DEFAULT_AGENT.id ? [] : ["--host", agent.id])];
}

function recordingHook(paths: Paths, agent: Agent, event: AgentEvent, wiring: Wiring): NewHook {
  const { name, role, argument } = event;
  const hook = { event: name, timeoutSeconds: TIMEOUT_SECONDS };
  const reconciles = event.reconciles || role === "session-start" || role === "session-end";
  const blocks = role === "before-call" && wiring.enforce;
  if (wiring.port !== undefined && !reconciles && !blocks) {
    return { ...hook, words: [], http: { url: hookUrl(wiring.port), tokenVariable: TOKEN_VARIABLE } };
  }
  const words = hookWords(paths, agent);
  if (argument !== undefined) words.push("--event", argument);
  if (wiring.start) words.push(role === "session-start" ? "--start" : "--restart");
  if (reconciles) words.push("--reconcile");
  if (blocks) words.push("--enforce");
  return role === "before-call" ? { ...hook, words, onFailure: blocks ? "block" : "run" } : { ...hook, words };
}

export function hooksFor(paths: Paths, agent: Agent, wiring: Wiring): NewHook[] {
  return agent.events.flatMap((event) => {
    const recording = recordingHook(paths, agent, event, wiring);
    return wiring.lessons ? withLessonsHook(recording, paths, agent, event, wiring.start) : [recording];
  });
}
