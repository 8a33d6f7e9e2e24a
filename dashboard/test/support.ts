import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Test } from "tap";
import { CLI, type Home } from "../../test-support/home.ts";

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
