import { logFault } from "../../common/log.ts";
import { isObject, type JsonObject } from "../../receipt/json.ts";
import { sequenceOf } from "../../receipt/types.ts";
import type { Daemon, Feature, Recorded, Request } from "../feature.ts";

function merged(reply: JsonObject, addition: JsonObject): JsonObject {
  const result = { ...reply };
  for (const [key, value] of Object.entries(addition)) {
    const present = result[key];
    result[key] = isObject(present) && isObject(value) ? merged(present, value) : value;
  }
  return result;
}

/** Records a hook's event, and returns what the hook prints for the host: usually nothing. */
export async function answerHook({ pipeline, features }: Daemon, request: Request): Promise<JsonObject | undefined> {
  const recorded = await pipeline.submit("claude-code", request);
  let reply: JsonObject | undefined;
  for (const feature of features) {
    if (!feature.reply) continue;
    try {
      const addition = await feature.reply(recorded);
      if (addition) reply = merged(reply ?? {}, addition);
    } catch (error) {
      // The receipt is durable, so the hook must not report it missed.
      logFault("Making a reply for the host", error);
    }
  }
  return reply;
}

function acknowledgementOf([recorded]: Recorded[]): JsonObject | undefined {
  return recorded && { sequence: sequenceOf(recorded.receipt), hash: recorded.hash };
}

export function recording(daemon: Daemon): Feature {
  return {
    requests: {
      "claude-code": (request) => answerHook(daemon, request),
      sdk: (request) => daemon.pipeline.submitFor("sdk", request, acknowledgementOf),
    },
  };
}
