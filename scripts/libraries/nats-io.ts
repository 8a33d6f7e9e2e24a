// Both have a type of this name.
export type { Heartbeat } from "@nats-io/jetstream";
export * from "@nats-io/jetstream";
export * from "@nats-io/transport-node";
