const KB = 1024;
const DAY_MS = 86_400_000;

/** The limits and defaults of lessons. */
export const LIMITS = {
  holdout: 0.2,
  verifierSeconds: 120,
  /** Well inside the hook's time, so that it is we who end the verifier, and there is time left to report it. */
  longestVerifierSeconds: 540,
  hookSeconds: 600,
  /** How long a session's start waits for a daemon that another hook is starting. */
  daemonWaitMs: 15_000,
  /** What is held of each end of the verifier's output: far more than is kept, so that no cut halves a kept secret. */
  outputEndBytes: 32 * KB,
  requestBytes: 1024 * KB,
  projectFileBytes: 64 * KB,
  /** A run that has waited this long for its verification is dropped. */
  staleMs: 7 * DAY_MS,

  /** A project with more entries than this, or more bytes of tests, is too large to be checked for weakened tests. */
  surveyEntries: 500_000,
  surveyBytes: 512 * KB * KB,
  surveyFileBytes: 8 * KB * KB,

  /** Of a prompt, the different words that are kept. */
  promptWords: 48,
  wordLength: 32,
  /** A longer command is a script, and teaches nothing at a glance. */
  commandLength: 400,
  errorLength: 200,
  /** How many commands after a failure its corrected form may come. */
  correctionDistance: 12,
  stepsInLesson: 3,
  filesInLesson: 8,
  failuresInRun: 100,
  lessonsFromRun: 5,
  erasuresPerReceipt: 4096,

  /** The cosine of a prompt's words and a lesson's that counts as a match: with several in common, and with one. */
  similarity: 0.45,
  similarityOfOneWord: 0.7,
  lessonsOnPrompt: 3,
  lessonsOnFailure: 2,
  /** Well inside the time that the hook waits for its acknowledgement. */
  recallMs: 1500,

  /** The chance that any interval of a project ever misses, however often it is looked at. */
  errorRate: 0.05,
  sessionsPerArm: 10,
  /** A session that never passes counts as having needed this many calls, and so does one that needed more. */
  mostCalls: 200,
};

/** The calls after which there is nothing to verify, beside those that only read, search, fetch or delegate. */
export const READ_ONLY = {
  tools: [] as string[],
  commands: [
    ..."ls cat head tail wc grep rg find pwd cd echo printf which type file stat du df diff cut tr jq true sleep".split(
      " ",
    ),
    ..."status diff log show blame grep ls-files rev-parse".split(" ").map((verb) => `git ${verb}`),
  ],
};

/** The variables that reach the verifier: where programs and their caches are, and nothing that opens an account. */
export const VERIFIER_ENVIRONMENT: readonly string[] = `PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LC_ALL LC_CTYPE
  XDG_CACHE_HOME NVM_DIR VOLTA_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYTHONPATH GOROOT GOPATH GOCACHE GOMODCACHE
  CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME RUSTUP_TOOLCHAIN DOTNET_ROOT JAVA_HOME DEVELOPER_DIR SDKROOT`.split(/\s+/);
