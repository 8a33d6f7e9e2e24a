/** Why an event has no receipt. Neither field may hold any of the event's content. */
export interface Failure {
  /** One word, for the gap note. */
  reason: string;
  /** What happened and what to do. */
  message: string;
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
