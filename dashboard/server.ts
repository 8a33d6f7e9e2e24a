// The dashboard's HTTP server. Everything lies under a secret path, so no cookie is needed, which other ports would see.

import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { wordsFor } from "../common/failure-words.ts";
import { builtFile } from "../common/package.ts";
import { answer } from "./api.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import { HttpError, type Source } from "./source.ts";

export interface Dashboard {
  url: string;
  /** Leads to `url`, once. This one goes on a browser's command line, which other users can read. */
  oneTimeUrl: string;
  close: () => void;
}

const ADDRESS = "127.0.0.1";
/** Any port, since a tunnel may change it. A page that has pointed its own name at this machine can't claim these. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

const FILES = new Map([
  ["", { name: "index.html", type: "text/html; charset=utf-8" }],
  ["main.js", { name: "main.js", type: "text/javascript; charset=utf-8" }],
  ["main.css", { name: "main.css", type: "text/css; charset=utf-8" }],
  ["icon.svg", { name: "icon.svg", type: "image/svg+xml" }],
]);

const newToken = (): string => randomBytes(16).toString("hex");

function isToken(given: string, token: string): boolean {
  return Buffer.byteLength(given) === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token));
}

function send(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body);
}

/** Port 0 takes any free one. */
export async function serveDashboard(source: Source, port: number): Promise<Dashboard> {
  const token = newToken();
  let oneTimeToken = newToken();

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!OWN_HOST.test(request.headers.host ?? "")) throw new HttpError(403, `Use the address ${ADDRESS}.`);
    const [, given = "", path, query] = /^\/([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(request.url ?? "") ?? [];
    const isOneTime = isToken(given, oneTimeToken);
    if (isOneTime) oneTimeToken = newToken();
    else if (!isToken(given, token)) throw new HttpError(403, "Open the whole address that `receipts ui` printed.");
    if (request.method !== "GET" && request.method !== "HEAD") throw new HttpError(405, "The dashboard only reads.");
    if (isOneTime || path === undefined)
      return void response.writeHead(303, { ...HEADERS, Location: `/${token}/` }).end();

    const file = FILES.get(path);
    if (file) return send(response, 200, file.type, readFileSync(builtFile(`dashboard/public/${file.name}`)));
    const abandoned = new AbortController();
    response.on("close", () => abandoned.abort());
    const value = await answer(path, new URLSearchParams(query), { source, signal: abandoned.signal });
    send(response, 200, "application/json", JSON.stringify(value));
  }

  const server = createServer({ maxHeaderSize: DASHBOARD_LIMITS.requestBytes }, (request, response) => {
    respond(request, response).catch((error: unknown) => {
      // What can't be shown may have been edited, and then every view has to say so.
      if (!(error instanceof HttpError)) source.state(true).catch(() => {});
      send(response, error instanceof HttpError ? error.status : 500, "text/plain; charset=utf-8", wordsFor(error));
    });
  });
  await once(server.listen(port, ADDRESS), "listening");
  const origin = `http://${ADDRESS}:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/${token}/`,
    oneTimeUrl: `${origin}/${oneTimeToken}`,
    close() {
      server.close().closeAllConnections();
    },
  };
}
