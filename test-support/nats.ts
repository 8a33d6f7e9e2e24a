import { NATS_SERVER } from "../bench/nats-server.ts";

export { NatsServer } from "../bench/nats-server.ts";

/** Options for `t.test` that skip it, with the reason, when there is no server. */
export const needsNats = { skip: NATS_SERVER === undefined && "there is no nats-server on PATH" };
