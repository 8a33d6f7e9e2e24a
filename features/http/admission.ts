// Who may post an event. All of it is decided from the request's head, before any of its body is kept.
import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { sha256 } from "../../receipt/primitives.ts";
import { HTTP_PATH } from "./limits.ts";
import { TOKEN_VARIABLE } from "./token.ts";

export interface Rejection {
  status: number;
  message: string;
}

export const TOO_LARGE: Rejection = {
  status: 413,
  message: `The event is past the limit of ${LIMITS.eventBytes} bytes.`,
};

/** Digests have one length, so comparing them tells nothing of the token's. */
export function tokenDigest(token: string): Buffer {
  return Buffer.from(sha256(token));
}

interface Check extends Rejection {
  passes: (request: IncomingMessage, token: Buffer) => boolean;
}

const CHECKS: readonly Check[] = [
  {
    status: 403,
    message: "Requests from a browser are refused.",
    passes: ({ headers }) => headers.origin === undefined && headers["sec-fetch-site"] === undefined,
  },
  {
    // A page whose name has been pointed at the loopback address still sends that name.
    status: 403,
    message: "The Host header does not name the loopback address.",
    passes: ({ headers }) => /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? ""),
  },
  {
    status: 401,
    message: `The bearer token is missing or wrong. Set ${TOKEN_VARIABLE} to the content of http.token in the receipts' home.`,
    passes: ({ headers }, token) =>
      timingSafeEqual(tokenDigest(/^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? ""), token),
  },
  { status: 404, message: `Events go to ${HTTP_PATH}.`, passes: ({ url }) => url === HTTP_PATH },
  { status: 405, message: "Events are sent by POST.", passes: ({ method }) => method === "POST" },
  { ...TOO_LARGE, passes: ({ headers }) => Number(headers["content-length"] ?? 0) <= LIMITS.eventBytes },
];

/** `token` is the digest of the right one. */
export function rejectionOf(request: IncomingMessage, token: Buffer): Rejection | undefined {
  return CHECKS.find((check) => !check.passes(request, token));
}
