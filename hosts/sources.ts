import { Refusal } from "../common/errors.ts";
import { HOSTS } from "./index.ts";
import { mcpCalls, mcpTools } from "./mcp/adapter.ts";
import type { Event, Source } from "./model.ts";
import { parsePayload } from "./payload.ts";
import { library } from "./sdk/adapter.ts";
import { transcripts } from "./transcript/adapter.ts";

const SOURCES: readonly Source[] = [...HOSTS, mcpCalls, mcpTools, library, transcripts];

/** A payload as it arrived. `kind` is its source's id, and then `/NAME` if the payload does not name its event. */
export interface Payload {
  kind: string;
  payload: Uint8Array;
}

/** Throws a `Refusal` that names what is wrong with the payload. */
export function adapt({ kind, payload }: Payload): Event[] {
  const [id, name] = kind.split("/");
  const source = SOURCES.find((candidate) => candidate.id === id);
  if (!source) throw new Refusal("bad-frame", "The frame's kind names no source of events.");
  return source.adapt(parsePayload(payload), name);
}
