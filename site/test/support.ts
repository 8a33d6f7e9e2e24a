import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { launch } from "puppeteer-core";
import type { Test } from "tap";
import { ROOT } from "../../test-support/shared.ts";

const SITE = join(ROOT, "site/dist");
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const PHONE = { width: 390, height: 664 };
const unbuilt = !existsSync(SITE) && "the site is not built: run `npm ci && npm run build` in site/";

const PROGRAMS = { chrome: ["chromium", "chromium-browser"], firefox: ["firefox-esr", "firefox"] };
export type BrowserName = keyof typeof PROGRAMS;

function programOf(browser: BrowserName) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders
    .flatMap((folder) => PROGRAMS[browser].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** Options for `t.test` that skip it, with the reason. */
export function needsSiteAnd(browser: BrowserName) {
  return { skip: unbuilt || (!programOf(browser) && `there is no ${PROGRAMS[browser][0]} on PATH`) };
}

/** A phone's page in the system's browser. puppeteer-core drives an unpatched Firefox, which playwright-core can't. */
export async function openPage(t: Test, name: BrowserName) {
  const args = name === "chrome" ? ["--no-sandbox"] : [];
  const browser = await launch({
    browser: name,
    executablePath: programOf(name),
    args,
    defaultViewport: PHONE,
    timeout: 120_000,
  });
  t.teardown(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const problems: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  return { page, problems, requests };
}

/** Serves the built site. `seen` collects the requests. */
export async function serveSite(t: Test) {
  const seen: string[] = [];
  const server = createServer(async (request, response) => {
    seen.push(`${request.method} ${request.url}`);
    const path = join(SITE, request.url!.replace(/\?.*/, "").replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" })
      .end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.teardown(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as any).port}`, seen };
}
