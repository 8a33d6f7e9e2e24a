import type { Found } from "../../hosts/transcript/adapter.ts";

/** A call, a prompt or a reply of a transcript, with what is needed to look for it on the chain. */
export interface Item {
  found: Found;
  /** A hook that reported it first did so between these times. */
  since: number;
  until: number;
  /** What to do if the chain has not heard of it: sign a gap and then add it, only add it, or neither. */
  ifUnknown: "gap" | "add" | "skip";
  /** A hook may yet report it. It is only looked for, so that its receipt is not taken for another's. */
  isInFlight?: boolean;
  /** Another session has it too, so it is no new work of this one. */
  isRepeat?: boolean;
  /** A copy of it in a fork has the same. */
  id: string | undefined;
  /** Of the lines that it was read from. */
  bytes: number;
}
