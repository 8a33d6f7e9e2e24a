export const HTTP_HOST = "127.0.0.1";
export const HTTP_PATH = "/hook";

export const HTTP_LIMITS = {
  /** Anyone on the machine can connect, and must not be able to use up the daemon's file descriptors. */
  connections: 256,
  headersMs: 5000,
  requestMs: 60_000,
  /** Longer than clients keep an idle connection, so that the daemon never closes one under a request. */
  idleMs: 10 * 60_000,
  shortestToken: 32,
};

export function hookUrl(port: number): string {
  return `http://${HTTP_HOST}:${port}${HTTP_PATH}`;
}
