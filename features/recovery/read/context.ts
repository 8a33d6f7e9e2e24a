import type { Item } from "../item.ts";
import type { Clients } from "./clients.ts";

/** What joining one session's steps into items depends on. */
export interface SessionContext {
  agent: string;
  clients: Clients;
  /** Whether hooks were set up for this session at that time. */
  isCovered: (time: number) => boolean;
  /** What becomes of an item that no hook was set up to report. */
  uncovered: "add" | "skip";
  /** The items that are complete. Whoever takes them empties this. */
  ready: Item[];
}
