import { Refusal } from "../../common/errors.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { Outbox, type OutboxDaemon } from "../outbox/index.ts";

export async function fleet(daemon: OutboxDaemon & Pick<Daemon, "store">): Promise<Feature> {
  const resend = { isDue: false };
  const outbox = await Outbox.start(daemon, {
    section: "fleet",
    getsHistory: true,
    async open(settings, cursor, wake) {
      const { Forwarder } = await import("./forwarder.ts");
      return new Forwarder(daemon, settings, { cursor, wake, resend });
    },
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
