// The hook that runs as the user when a session starts and when a turn ends. It never blocks the agent, and never
// speaks to the model.
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { jsonLine, print, printable } from "../../../common/terminal.ts";
import { messageOf } from "../../../emitter-sdk/errors.ts";
import { homePaths } from "../../../emitter-sdk/paths.ts";
import { DEFAULT_HOST, hostNamed } from "../../../hosts/index.ts";
import type { Event, Host } from "../../../hosts/model.ts";
import { parsePayload } from "../../../hosts/payload.ts";
import { findRoot } from "./root.ts";

const OPTIONS = { host: { type: "string" }, event: { type: "string" }, wait: { type: "boolean" } } as const;

async function lineFor(host: Host, event: Event, waits: boolean): Promise<string | undefined> {
  const root = findRoot(process.env[host.projectVariable ?? ""] || event.cwd || process.cwd());
  if (root === undefined) return undefined;
  const { answer } = await import("./events.ts");
  return answer(homePaths(), root, event, waits);
}

async function replyTo(words: string[]): Promise<void> {
  const { values } = parseArgs({ args: words, options: OPTIONS });
  const host = hostNamed(values.host) ?? DEFAULT_HOST;
  const [event] = host.adapt(parsePayload(await buffer(process.stdin)), values.event);
  if (!event) return;
  const line = await lineFor(host, event, values.wait === true).catch(skipped);
  const reply = line === undefined ? undefined : host.reply({ notice: `receipts: ${printable(line)}` }, event);
  if (reply !== undefined) await print(jsonLine(reply));
}

const skipped = (error: unknown): string => `Lessons were skipped. ${messageOf(error)}`;

/** Always exits 0: at a turn's end, exit 2 would force another turn. */
export async function runHook(words: string[]): Promise<void> {
  await replyTo(words).catch((error) => process.stderr.write(`receipts: ${printable(skipped(error))}\n`));
}
