// The requests by which agents' hooks and the library have their events recorded, and what they are answered.

import { logFault } from "../common/log.ts";
import { checkEvent } from "../hosts/check.ts";
import { HOSTS } from "../hosts/index.ts";
import type { Answer, Host } from "../hosts/model.ts";
import type { Json } from "../receipt/json.ts";
import { sequenceOf } from "../receipt/types.ts";
import type { Daemon, Feature } from "./feature.ts";
import { stopOf } from "./gate/gate.ts";
import { type Arrival, type Recorded, Unstored } from "./pipeline.ts";
import type { Handler, Request } from "./server/request.ts";

type Parts = Pick<Daemon, "config" | "pipeline"> & { features: readonly Pick<Feature, "answer" | "refused">[] };

export class Recording {
  /** Whether anything but a command of ours has sent an event. */
  isInUse = false;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  readonly requests: Record<string, Handler> = {
    ...Object.fromEntries(HOSTS.map((host) => [host.id, (request: Request) => this.answer(host, request)])),
    sdk: async (request) => {
      const [recorded] = await this.record(request);
      if (!recorded) return undefined;
      const { receipt, hash } = recorded;
      const { verdict } = receipt.issuer.runtime;
      const reason = stopOf(receipt, this.#parts.config.current.policy)?.reason;
      return { sequence: sequenceOf(receipt), hash, verdict: verdict && { ...verdict, reason } };
    },
  };

  /** Records what a sender sent. If the daemon itself fails at that, it notes the gap, since the sender may not be able to. */
  async record(
    request: Request,
    arrival: Arrival = { kind: request.kind, payload: request.payload },
  ): Promise<Recorded[]> {
    this.isInUse = true;
    const time = Date.now();
    try {
      return await this.#parts.pipeline.record(arrival, request);
    } catch (error) {
      if (error instanceof Unstored)
        for (const feature of this.#parts.features) feature.refused?.(request.id, error.events, time);
      throw error;
    }
  }

  /** Records a hook's event, and returns what the hook prints for its host: usually nothing. */
  async answer(host: Host, request: Request): Promise<Json | undefined> {
    const all = await this.record(request, checkEvent(host.id, request.payload));
    // The endings of the calls that an event closes come before it.
    const recorded = all.find(({ event }) => event.role !== "end") ?? all[0];
    if (!recorded) return undefined;
    const answer: Answer = { verdict: stopOf(recorded.receipt, this.#parts.config.current.policy) };
    for (const feature of this.#parts.features) {
      try {
        Object.assign(answer, await feature.answer?.(recorded));
      } catch (error) {
        // The receipt is durable, so the hook must not report it missed.
        logFault("Making an answer for the host", error);
      }
    }
    return Object.values(answer).some(Boolean) ? host.reply(answer, recorded.event) : undefined;
  }
}
