import { isDeepStrictEqual } from "node:util";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { Witness, type WitnessDaemon } from "./witness.ts";

/** How long a stop, or a bundle, waits for the witnesses. */
const CATCH_UP_MS = 3000;

/** Sends the chain's checkpoints to the witnesses that `config.toml` names. */
export function witnesses(daemon: WitnessDaemon & Pick<Daemon, "config">): Feature {
  const { chain, config } = daemon;
  let all: Witness[] = [];
  const wake = (): void => all.forEach((witness) => witness.wake());
  const catchUp = (): Promise<unknown> => Promise.all(all.map((witness) => witness.catchUp(CATCH_UP_MS)));

  function followConfig(): void {
    for (const witness of all) witness.close();
    all = config.current.witnesses.map((settings) => new Witness(daemon, settings));
    wake();
  }

  followConfig();
  chain.on("commit", wake);
  config.on("change", (previous) => isDeepStrictEqual(previous.witnesses, config.current.witnesses) || followConfig());
  return {
    requests: { "catch-up-witnesses": () => catchUp().then(() => ({})) },
    status: () => ({
      witnesses: all.length > 0 ? all.map(({ name, size }) => ({ name, size })) : undefined,
      witnessProblem: all.flatMap(({ problem }) => problem ?? []).join(" ") || undefined,
    }),
    async close() {
      for (const witness of all) witness.isStopping = true;
      await catchUp();
      for (const witness of all) witness.close();
    },
  };
}
