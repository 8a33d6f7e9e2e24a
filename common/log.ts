/** Counts, names of our own and error codes only: never anything that an event carried. */
export function log(message: string): void {
  process.stderr.write(`${new Date().toISOString()} ${message}\n`);
}

/** The message of an unexpected error may quote an event, so only its kind and place are given. */
export function logFault(doing: string, error: unknown): void {
  const isError = error instanceof Error;
  const code = isError && "code" in error ? ` ${String(error.code)}` : "";
  const frames = isError ? error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) : "";
  log(`${doing} failed: ${isError ? error.name : "error"}${code} ${frames?.trim().split("\n", 1)[0] ?? ""}`);
}
