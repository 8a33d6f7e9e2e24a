import type { Missed } from "../receipt/types.ts";
import { HOSTS } from "./adapters.ts";
import { claudeCode } from "./claude-code/adapter.ts";
import { type EventKind, type Host, kindOfEvent } from "./model.ts";

export { SampleSession } from "./claude-code/samples.ts";
export { HOSTS };

/** The one agent that can post its events, in place of running the hook. The library knows its tools by their names. */
export const DEFAULT_HOST: Host = claudeCode;

/** What that agent calls its shell. Most of users' own rules are written for it. */
export const DEFAULT_SHELL = "Bash";

export function hostNamed(id: string | undefined): Host | undefined {
  return HOSTS.find((host) => host.id === id);
}

/** All that a gap says of the kind of event that it stands for. */
export function kindOfMissed({ channel, event = "" }: Pick<Missed, "channel" | "event">): EventKind {
  return kindOfEvent(hostNamed(channel)?.events ?? {}, event);
}
