export const REPORT_LIMITS = {
  defaultPeriodMs: 24 * 3_600_000,
  /** The largest stores that are quick to check as `verify --full` does, and by the hashes of all their receipts. */
  fullyVerifiedReceipts: 2000,
  whollyHashedReceipts: 15_000,
  /** In a larger store, the most calls and events of a report whose receipts are all checked. */
  checkedCalls: 60_000,
  notableCalls: 20,
  /** So many of the latest commits are held against the checks before them. */
  judgedCommits: 200,
  /** Characters of recorded text in a cell. */
  cellLength: 160,
} as const;

/** Rows of a table in the terminal and in Markdown. JSON has them all. */
export const ROWS = {
  hosts: 100,
  warnings: 50,
  secrets: 50,
  gaps: 20,
  files: 20,
  tools: 10,
  sessions: 20,
  commits: 20,
  packages: 50,
} as const;
