// Real Chromium, as the system has it. playwright-core drives it and downloads nothing.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type BrowserContextOptions, chromium } from "playwright-core";
import type { Test } from "tap";

const NAMES = ["chromium", "chromium-browser"];
const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** Options for `t.test` that skip it, with the reason, when there is no Chromium. */
export const needsChromium = { skip: executablePath === undefined && "there is no chromium on PATH" };

/** A page in a browser that closes with the test. `problems` collects its errors, policy violations included. */
export async function openPage(t: Test, options: BrowserContextOptions = {}) {
  const browser = await chromium.launch({ executablePath });
  t.teardown(() => browser.close());
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(60_000);
  const problems: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  return { page, problems, requests };
}
