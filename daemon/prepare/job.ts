import type { EventHead } from "../../hosts/model.ts";
import type { Payload } from "../../hosts/sources.ts";
import type { ActionType } from "../../receipt/taxonomy.ts";
import type { Content, Details, Runtime } from "../../receipt/types.ts";
import type { Classification } from "../policy/classification.ts";
import type { Questions, Repository } from "../policy/surroundings.ts";
import type { WriteScope } from "./write-scope.ts";

/** A secret in a call's arguments. It is only ever in memory, and only until the call ends. */
export interface KnownSecret {
  value: string;
  kind: string;
}

/** What preparing an event may need besides the event. Few do, so it is looked up only once one has asked. */
export interface Lookups {
  /** Those of its call's start, which an error may repeat. */
  secrets?: KnownSecret[];
  /** By folder. */
  repositories?: Record<string, Repository>;
}

export interface Job extends Payload, Lookups {
  /** On the main thread: when to give up with `TooSlow`, by `performance.now()`. */
  deadline?: number;
  /** On the main thread: whether the event will get no receipt, so that its content need not be looked at. */
  isRepeat?: (event: EventHead) => boolean;
}

/** An event that is redacted, digested, cut and classified: ready to be judged and signed. Plain data of bounded size. */
export interface Prepared extends EventHead {
  facts: Partial<Runtime>;
  actionType: ActionType;
  parametersHash?: string;
  responseHash?: string;
  promptHash?: string;
  /** Absent where the event said nothing of what happened. */
  details?: Details;
  content?: Content;

  // None of the rest is stored.
  /** Its call, by the sequence of the first receipt, where its sender knows better than its id tells. */
  call?: number | "new";
  /** A keyed fingerprint of the tool's redacted input. */
  inputKey?: string;
  /** Of a start. */
  secrets?: KnownSecret[];
  /** The start of what the user typed, redacted, for a feature to answer. */
  promptStart?: string;
  /** For the workspace recorder: the event's `cwd`, unredacted, and where its call can write, if it can. */
  folder?: string;
  writes?: WriteScope;
  /** What the gate needs in order to judge it. */
  classification?: Classification;
  /** What it has to know of the user's files, and does not. */
  questions?: Questions;
}
