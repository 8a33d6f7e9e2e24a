export const DASHBOARD_LIMITS = {
  /** Rows on one page. */
  searchCalls: 50,
  sessionPageRows: 500,
  sessions: 30,
  /** Rows of each panel of the overview. */
  latestSessions: 6,
  panelRows: 200,
  bars: 120,
  /** Lines of diff that a session's page has, of one file in one look and in all. */
  fileDiffLines: 400,
  pageDiffLines: 20_000,
  /** Of a session with several pages, so many of the latest commits are held against the checks of all pages. */
  judgedCommits: 200,
  /** Room in an address for the longest command that is kept, pasted into the search. */
  requestBytes: 512 * 1024,
  /** A search for text counts its matches up to here, since it has to read each. */
  countedMatches: 1000,
  /** Characters of a call's summary in a list. */
  summaryLength: 300,
  /** How often a visible page asks whether there is news. */
  pollMs: 1000,
  /** A view that took long to load waits so many times as long before it follows the news. */
  refreshRest: 4,
  /** Up to this size, each check of the chain is all of `verify --full`. */
  fullyVerifiedReceipts: 20_000,
  /** Past it, the first check waits so long. */
  firstCheckDelayMs: 2000,
  /** While a page is open, the chain is checked again after so many times as long as the last check took. */
  checkRest: 30,
} as const;
