/** How far a rule reads from its anchor. Each bound keeps the work per anchor small, and so the whole scan linear. */
export const LIMITS = {
  /** A name such as `DB_PASSWORD`, on either side of the word that anchors it. */
  name: 64,
  /** Text before a name or a token that tells what it is. */
  lookBehind: 96,
  /** From a name to a value in the same sentence or call. */
  nearby: 120,
  /** The same, from a name such as `key` in source code, where it is mostly about something else. */
  nearVagueName: 24,
  /** From a hint to a word that looks like a secret. */
  hinted: 200,
  /** Such words that are judged for one hint. */
  hintedWords: 6,
  /** From the label of a record to its value. */
  record: 320,
  /** Items of an array that are read as a command. */
  arguments: 1024,
  /** The user and the password in an address. */
  userInfo: 3328,
  /** An unquoted password with punctuation in it. */
  punctuatedValue: 128,
  /** The part of a value that decides whether it is a secret. All of it is masked. */
  sampledValue: 256,
  /** Headers, line numbers and quoting between two lines of a private key. */
  keyLineGap: 256,
  /** The part of a line, on either side of a colour code or an encoded character, that is searched again decoded. */
  decodedReach: 4096,
  /** A Kubernetes manifest, on either side of its `kind`. */
  manifest: 65_536,
  /** Times that a text is searched, while masking it keeps bringing more to light. */
  rounds: 4,
  /** Names whose class is remembered. */
  cachedNames: 4096,
  /** Characters that are copied at a time for the anchor search. */
  chunk: 16_384,
} as const;
