import type { Paths } from "../emitter-sdk/paths.ts";
import type { Answer } from "../hosts/model.ts";
import type { JsonObject } from "../receipt/json.ts";
import type { Range } from "../receipt/types.ts";
import type { Database } from "../store/database.ts";
import type { Writer } from "../store/writer.ts";
import type { Chain } from "./chain/chain.ts";
import type { LiveConfig } from "./config/live.ts";
import type { Watchdog } from "./lifecycle/watchdog.ts";
import type { Pipeline, Recorded } from "./pipeline.ts";
import type { Questions, Repository } from "./policy/surroundings.ts";
import type { Prepared } from "./prepare/job.ts";
import type { Preparer } from "./prepare/preparer.ts";
import type { Recording } from "./recording.ts";
import type { Handler } from "./server/request.ts";

/** What a feature may be built on. Each names the members that it needs, with `Pick`. */
export interface Daemon {
  paths: Paths;
  config: LiveConfig;
  /** A connection for reading. It sees what is on disk: await `pipeline.settled()` first to see all that is signed. */
  store: Database;
  writer: Writer;
  chain: Chain;
  preparer: Preparer;
  pipeline: Pipeline;
  recording: Recording;
  watchdog: Watchdog;
  /** Has every feature sign what it still holds, for a caller that needs the chain to be complete. */
  catchUp: () => Promise<void>;
  /** These receipts' details are about to be erased. Resolves once all that was derived from them is gone. */
  forget: (ranges: Range[]) => Promise<void>;
  /** Begins a clean stop. */
  stop: () => void;
}

/** A part of the daemon beyond plain recording. The order of features does not matter. */
export interface Feature {
  /** By kind of frame: on the socket that every emitter can reach, and on the one that only the daemon's user can. */
  requests?: Record<string, Handler>;
  commands?: Record<string, Handler>;
  /** Every feature has started, and the sockets are about to open. */
  ready?: () => Promise<void> | void;
  /** Before an event's session is looked up. May change its `sessionId` and `call`. */
  route?: (event: Prepared) => void;
  /** Where the gate has questions about the user's files. With `undefined`, the daemon finds out what it can itself. */
  lookAt?: (questions: Questions) => Promise<Record<string, Repository> | undefined>;
  /** Before an event is judged. May add to its facts. Must not throw. */
  annotate?: (event: Prepared) => void;
  /** An event is signed, and on its way to the disk. Must not throw. */
  signed?: (recorded: Recorded) => void;
  /** A hook's event is on disk. What this returns goes to the agent. */
  answer?: (recorded: Recorded) => Omit<Answer, "verdict"> | undefined | Promise<Omit<Answer, "verdict"> | undefined>;
  /** The request with this id, which came at `time`, could not be stored. */
  refused?: (id: string, events: Prepared[], time: number) => void;
  forget?: (ranges: Range[]) => Promise<void> | void;
  catchUp?: () => Promise<void>;
  /** Members for `daemon status`. */
  status?: () => JsonObject | Promise<JsonObject>;
  /** The daemon is stopping: finish what still has to be recorded. */
  drain?: () => Promise<void> | void;
  /** The last receipt is on disk. */
  close?: () => Promise<void> | void;
}

/** Runs once the daemon's start is recorded, and before its sockets open. */
export type StartFeature = (daemon: Daemon) => Feature | Promise<Feature>;
