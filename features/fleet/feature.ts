import { Refusal } from "../../common/errors.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { Outbox } from "../outbox/index.ts";
import type { ResendRequest } from "./forwarder.ts";

const load = (): Promise<typeof import("./forwarder.ts")> => import("./forwarder.ts");

export function fleet(daemon: Daemon): Feature {
  const resend: ResendRequest = { isDue: false };
  const outbox = new Outbox(daemon, {
    section: "fleet",
    settingsOf: (config) => config.fleet,
    open: async (settings, wake) => new (await load()).Forwarder(daemon, settings, wake, resend),
  });
  return {
    ...outbox.feature,
    commands: {
      async resend() {
        if (!daemon.config.current.fleet) throw new Refusal("failed", "config.toml has no [fleet] section.");
        resend.isDue = true;
        outbox.wake();
        return { receipts: daemon.chain.durableSize };
      },
    },
  };
}
