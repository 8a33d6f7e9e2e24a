export type { Cursor } from "./cursor.ts";
export { Outbox, type OutboxDaemon, RetryLater, type Sender } from "./outbox.ts";
export { hasFleet, type Undelivered, undeliveredIn } from "./undelivered.ts";
