// Signs which agents are recorded, and in which mode: at each start of the daemon, and whenever that changes.
import { setTimeout as sleep } from "node:timers/promises";
import { logFault } from "../../common/log.ts";
import { VERSION } from "../../common/package.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import type { StartFacts } from "../../daemon/lifecycle/opening.ts";
import type { CoverageFacts } from "../../receipt/types.ts";
import { type Found, SetupWatch } from "./setup-watch.ts";
import { factsOf, type Hooks, isLost, readSigned, type Signed, saveSigned } from "./signed.ts";

const LOOK_EVERY_TICKS = 2;
/** A disk that hangs must not keep the daemon from starting or stopping. */
const LONGEST_WAIT_MS = 3000;

const EVENT_OF_STATE = { on: "hooks-on", off: "hooks-off", unchecked: "hooks-unchecked", removed: "hooks-removed" };

/** What the chain said last, since later changes get receipts of their own. The first start says what it finds. */
export const coverageAtStart: StartFacts = async ({ paths, config }) => {
  let signed = readSigned(paths);
  if (!signed) {
    const found = await new SetupWatch(paths).find();
    signed = { mode: config.current.policy.mode, hooks: Object.fromEntries(found.map(({ id, hooks }) => [id, hooks])) };
    await saveSigned(paths, signed);
  }
  return { coverage: factsOf(paths, signed) };
};

export function coverage({
  config,
  paths,
  pipeline,
  watchdog,
}: Pick<Daemon, "config" | "paths" | "pipeline" | "watchdog">): Feature {
  const oneAtATime = new SerialQueue();
  const watch = new SetupWatch(paths);
  let signed: Signed = readSigned(paths) ?? { mode: config.current.policy.mode, hooks: {} };
  let [ticks, isLooking, hasStopped, hasFailed] = [0, false, false, false];

  async function sign(name: string, next: Signed, more: Partial<CoverageFacts> = {}, time?: string): Promise<void> {
    if (hasStopped) return;
    const facts = { coverage: { ...factsOf(paths, next), ...more }, version: VERSION };
    await pipeline.record(ownEvent(name, { facts, time, status: more.lost ? "failure" : "success" }));
    signed = next;
    await saveSigned(paths, signed);
  }

  function signHooks(id: string, hooks: Hooks, time?: string): Promise<void> {
    const before = signed.hooks[id];
    const next = { ...signed, hooks: { ...signed.hooks, [id]: hooks } };
    const more = { agent: hooks.agent, scope: hooks.scope, lost: isLost(before, hooks, next) || undefined };
    return sign(before ? EVENT_OF_STATE[hooks.state] : "setup", next, more, time);
  }

  /** New setups come first, so that hooks which they replace don't count as lost. */
  async function signChanges(found: Found[]): Promise<void> {
    for (const { id, hooks, since } of found) {
      if (!signed.hooks[id]) await signHooks(id, hooks.state === "removed" ? { ...hooks, state: "on" } : hooks, since);
    }
    for (const [id, before] of Object.entries(signed.hooks)) {
      const now = found.find((one) => one.id === id);
      const state = now?.hooks.state ?? "removed";
      if (state !== before.state && !now?.isGone) await signHooks(id, { ...before, state }, now?.until);
    }
  }

  function look(when: "now" | "once-settled"): Promise<void> {
    return oneAtATime.run(async () => {
      isLooking = true;
      try {
        const { mode } = config.current.policy;
        if (mode !== signed.mode) await sign("mode-change", { ...signed, mode });
        if (hasFailed || (await watch.hasChanged(when))) await signChanges(await watch.find());
        hasFailed = false;
      } catch (error) {
        if (!hasFailed) logFault("Recording a change of the hooks", error);
        hasFailed = true;
      }
      isLooking = false;
    });
  }

  const catchUp = (): Promise<void> => Promise.race([look("now"), sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);

  config.on("change", () => void look("once-settled"));
  watchdog.on("tick", () => {
    if (isLooking || hasStopped || ++ticks % LOOK_EVERY_TICKS !== 0) return;
    // An idle daemon would otherwise hear of a new mode only with the next event.
    config.refresh();
    void look("once-settled");
  });
  return {
    ready: catchUp,
    catchUp,
    status: () => ({ coverage: factsOf(paths, signed) }),
    async drain() {
      config.refresh();
      await catchUp();
      hasStopped = true;
    },
  };
}
