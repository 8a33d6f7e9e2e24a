import { spawn } from "node:child_process";
import { once } from "node:events";
import { InputError } from "../../common/errors.ts";
import { print, styled } from "../../common/terminal.ts";
import { fileSource } from "../../dashboard/file-source.ts";
import { HomeSource } from "../../dashboard/home-source.ts";
import { type Dashboard, serveDashboard } from "../../dashboard/server.ts";
import type { Source } from "../../dashboard/source.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { updateIndex } from "../../features/search/index.ts";
import { whileWritable } from "../../store/views/scratch-store.ts";
import { defineCommand, evidenceFrom } from "../command.ts";
import type { Group } from "../help.ts";
import { FROM_OPTIONS } from "../options.ts";

const HIGHEST_PORT = 65_535;

function portNumber(value: unknown): number {
  if (Number.isInteger(value) && Number(value) >= 0 && Number(value) <= HIGHEST_PORT) return Number(value);
  throw new InputError(`--port must be a whole number up to ${HIGHEST_PORT}.`);
}

async function serve(source: Source, port: number): Promise<Dashboard> {
  return serveDashboard(source, port).catch((error: unknown) => {
    throw new Error(`Port ${port} can't be used (${codeOf(error)}). Choose another, or leave --port out.`);
  });
}

/** Where there is no desktop or no such program, the printed address has to do. */
function openInBrowser(url: string): void {
  const isMac = process.platform === "darwin";
  if (!isMac && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return;
  spawn(isMac ? "open" : "xdg-open", [url], { detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

export const group: Group = "read";

export default defineCommand({
  command: "ui",
  describe: "Open a local, read-only dashboard",
  builder: (yargs) =>
    yargs
      .options({
        port: {
          type: "number",
          requiresArg: true,
          coerce: portNumber,
          describe: "On 127.0.0.1. Default: any free one",
        },
        open: {
          type: "boolean",
          default: true,
          describe: "From a terminal, open a browser. --no-open only prints the address",
        },
        ...FROM_OPTIONS,
      })
      .example("$0 ui --from bundle.json --key signer.pem", "Read what someone has sent you")
      .example("$0 ui --port 7410 --no-open", "For a browser at the other end of an SSH tunnel"),
  async handler({ port = 0, open, from, key }) {
    const evidence = from === undefined ? undefined : await evidenceFrom(from, key);
    if (evidence) await whileWritable(evidence.database, updateIndex);
    const source = evidence ? fileSource(evidence) : new HomeSource(homePaths());
    const dashboard = await serve(source, port);
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    await print(
      `The dashboard is at ${dashboard.url}`,
      styled("dim", "Whoever has this address on this machine can read the receipts. Ctrl-C stops it."),
    );
    if (open && process.stdout.isTTY) openInBrowser(dashboard.oneTimeUrl);
    await stopped;
    dashboard.close();
    await source.close();
  },
});
