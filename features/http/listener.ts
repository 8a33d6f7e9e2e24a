import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type RefusalReason, refusalFor } from "../../common/errors.ts";
import { logFault } from "../../common/log.ts";
import { Budget } from "../../daemon/server/budget.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Json } from "../../receipt/json.ts";
import { type Rejection, rejectionOf, TOO_LARGE, tokenDigest } from "./admission.ts";
import { HTTP_HOST, HTTP_LIMITS } from "./limits.ts";

type Respond = (payload: Buffer) => Promise<Json | undefined>;

const STATUSES: Record<RefusalReason, number> = {
  "bad-event": 400,
  "bad-frame": 400,
  "too-deep": 400,
  "too-large": 413,
  failed: 500,
  stopping: 503,
  storage: 507,
};
const STOPPING: Rejection = { status: 503, message: "The daemon is stopping. Start it with `receipts daemon start`." };

function reject(response: ServerResponse, { status, message }: Rejection): void {
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (status === 405) response.setHeader("allow", "POST");
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(`${message}\n`);
}

/** Resolves with nothing once the body is past the limit, or if its sender goes away. */
function bodyOf(request: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    if (request.destroyed) resolve(undefined);
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= LIMITS.eventBytes) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    request.on("close", () => resolve(undefined));
  });
}

/** The HTTP hook's server, on one port of the loopback address. It replies only once the event is durable. */
export class Listener {
  readonly port: number;
  /** How many requests were turned away for their token since one was let in. The host shows that to nobody. */
  unauthorized = 0;
  readonly #server = createServer(
    {
      headersTimeout: HTTP_LIMITS.headersMs,
      requestTimeout: HTTP_LIMITS.requestMs,
      keepAliveTimeout: HTTP_LIMITS.idleMs,
    },
    (request, response) => void this.#serve(request, response),
  );
  readonly #answer: Respond;
  readonly #largeEvents = new Budget(LIMITS.largeEventsBytes);
  readonly #underWay = new Set<Promise<void>>();
  #token: Buffer;

  constructor(port: number, token: string, answer: Respond) {
    this.port = port;
    this.#token = tokenDigest(token);
    this.#answer = answer;
    this.#server.maxConnections = HTTP_LIMITS.connections;
  }

  useToken(token: string): void {
    this.#token = tokenDigest(token);
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(this.port, HTTP_HOST), "listening");
    this.#server.on("error", (error) => logFault("Accepting an HTTP connection", error));
  }

  /** Answers the events that have arrived whole, and then hangs up on everyone. */
  async close(): Promise<void> {
    this.#server.close();
    await Promise.all(this.#underWay);
    await new Promise(setImmediate);
    this.#server.closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const rejection = rejectionOf(request, this.#token);
    if (rejection?.status === 401) this.unauthorized += 1;
    if (rejection) return reject(response, rejection);
    this.unauthorized = 0;

    const declared = Number(request.headers["content-length"] ?? LIMITS.eventBytes);
    const loan = declared >= LIMITS.workerEventBytes ? declared : 0;
    if (loan > 0) await new Promise<void>((grant) => this.#largeEvents.borrow(loan, grant));
    const payload = await bodyOf(request);
    if (payload && this.#server.listening) {
      const recording = this.#record(payload, response);
      this.#underWay.add(recording);
      await recording;
      this.#underWay.delete(recording);
    } else reject(response, payload ? STOPPING : TOO_LARGE);
    this.#largeEvents.giveBack(loan);
  }

  async #record(payload: Buffer, response: ServerResponse): Promise<void> {
    try {
      // An empty object is how a hook says that it has no opinion.
      const reply = JSON.stringify((await this.#answer(payload)) ?? {});
      response.setHeader("content-type", "application/json").end(reply);
    } catch (error) {
      const { reason, message } = refusalFor(error);
      reject(response, { status: STATUSES[reason], message });
    }
  }
}
