import type { SerialQueue } from "../common/serial-queue.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import type { Json, JsonObject } from "../receipt/json.ts";
import type { Entry, PeerCredential, Range } from "../receipt/types.ts";
import type { Database } from "../store/database.ts";
import type { Writer } from "../store/writer.ts";
import type { Chain } from "./chain/chain.ts";
import type { LiveConfig } from "./config/live.ts";
import type { Pipeline } from "./pipeline.ts";
import type { Prepared } from "./prepare/prepare.ts";
import type { Preparer } from "./prepare/preparer.ts";
import type { Session } from "./sessions/session.ts";
import type { Sessions } from "./sessions/sessions.ts";

/** Who asked for a receipt. */
export interface Origin {
  /** A UUID, which becomes the `action.id` of the request's receipts. Default: a new one. */
  id?: string;
  peer?: PeerCredential;
  /** Events of one queue are signed in the order that they came. */
  queue?: SerialQueue;
}

export interface Request extends Origin {
  id: string;
  payload: Buffer;
}

/** Returns the reply, or `undefined` for an empty one. Throws a `Refusal` to refuse. */
export type Handler = (request: Request) => Promise<Json | undefined>;

export interface Recorded extends Entry {
  event: Prepared;
  hash: string;
}

/** What a feature is built on. */
export interface Daemon {
  paths: Paths;
  config: LiveConfig;
  /** A connection for reading. It sees what is durable: await `chain.flushed()` first to see all that is signed. */
  store: Database;
  writer: Writer;
  chain: Chain;
  sessions: Sessions;
  preparer: Preparer;
  pipeline: Pipeline;
  features: readonly Feature[];
  /** Begins a clean stop. */
  stop: () => void;
}

/** A part of the daemon beyond plain recording. State for a session belongs in a `WeakMap` on its `Session`. */
export interface Feature {
  /** By kind of frame: on the socket that every emitter can reach, and on the one that only the daemon's user can. */
  requests?: Record<string, Handler>;
  commands?: Record<string, Handler>;
  /** Every feature has started, and the sockets are about to open. */
  ready?: () => Promise<void> | void;
  /** Before an event's session is looked up. May change `event.sessionId`. */
  route?: (event: Prepared) => void;
  /** A session that has receipts is being read back from the store. */
  restore?: (session: Session) => Promise<void>;
  /** Just before an event is signed as `sequence`. May add to its facts and details. Must not throw. */
  amend?: (event: Prepared, session: Session, sequence: number) => void;
  /** A hook's receipts are durable. What it returns is merged into what the hook prints for the host. */
  reply?: (recorded: Recorded[]) => JsonObject | undefined | Promise<JsonObject | undefined>;
  /** These receipts' details are about to be erased. Resolves once all that the feature derived from them is gone. */
  forget?: (ranges: Range[]) => Promise<void> | void;
  /** Signs what the feature still holds for the chain, for a caller that needs the chain to be complete. */
  catchUp?: () => Promise<void>;
  /** Members for `daemon status`. */
  status?: () => JsonObject | Promise<JsonObject>;
  /** The daemon is stopping: finish what still has to be recorded. */
  drain?: () => Promise<void> | void;
  /** The last receipt is durable. */
  close?: () => Promise<void> | void;
}

/** Runs once the daemon's start is recorded, and before its sockets open. */
export type StartFeature = (daemon: Daemon) => Feature | Promise<Feature>;
