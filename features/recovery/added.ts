/** The reply to a `transcript` request. */
export type Added = {
  /** Calls that the agent's side had given no receipt. */
  calls: number;
  /** Calls whose ending the chain lacked. */
  endings: number;
  prompts: number;
  replies: number;
  /** New gaps, for calls that no hook reported. */
  gaps: number;
  /** Gaps that were made up for, those new ones included. */
  recovered: number;
};

export const NOTHING_ADDED: Readonly<Added> = { calls: 0, endings: 0, prompts: 0, replies: 0, gaps: 0, recovered: 0 };
