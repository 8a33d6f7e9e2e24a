import { spawn } from "node:child_process";
import { once } from "node:events";
import type { BrowserContextOptions } from "playwright-core";
import type { Test } from "tap";
import { openPage } from "../../test-support/chromium.ts";
import { CLI, type Home, until } from "../../test-support/home.ts";

/** Runs `receipts ui` until the test ends. */
export async function startUi(t: Test, home: Home, ...options: string[]) {
  const ui = spawn(process.execPath, [CLI, "ui", ...options], {
    env: home.env,
    cwd: home.folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(ui, "close");
  const stop = async () => {
    ui.kill();
    return (await closed)[0];
  };
  t.teardown(stop);
  const [url = ""] = /http\S+/.exec(String(await once(ui.stdout, "data"))) ?? [];
  const ask = async (path: string): Promise<any> => (await fetch(`${url}api/${path}`)).json();
  return { url, ask, stop };
}

/** `receipts ui`, and a blank page to show it in. */
export async function openDashboard(t: Test, home: Home, options: BrowserContextOptions = {}) {
  const [ui, browser] = await Promise.all([startUi(t, home), openPage(t, { locale: "en-US", ...options })]);
  const region = (name: string) => browser.page.getByRole("region", { name });
  const texts = (selector: string) => browser.page.locator(selector).allTextContents();
  const shows = async (selector: string, expected: string[]) => {
    await until(async () => (await texts(selector)).join() === expected.join()).catch(async () => {
      throw new Error(`${selector} shows "${(await texts(selector)).join()}", and not "${expected.join()}".`);
    });
  };
  return { ...ui, ...browser, region, texts, shows };
}
