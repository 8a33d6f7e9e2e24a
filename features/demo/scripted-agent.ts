// Stands in for an agent: it does what it is told, and reports that through the real hook.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { NATIVE_HOOK, NODE_HOOK } from "../../common/package.ts";
import { poll } from "../../common/poll.ts";
import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { SampleSession } from "../../hosts/index.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { awaitLooks, startRecorder } from "../changes/index.ts";
import type { Shop } from "./shop.ts";

const POLL_MS = 15;
const PATIENCE_MS = 30_000;

export class ScriptedAgent {
  readonly #paths: Paths;
  readonly #shop: Shop;
  readonly #session: SampleSession;

  constructor(paths: Paths, shop: Shop) {
    this.#paths = paths;
    this.#shop = shop;
    this.#session = new SampleSession(shop.root);
  }

  /** The recorder is started here, since a hook that starts it also reads the user's own transcripts. */
  async start(prompt: string): Promise<void> {
    await this.#send(this.#session.start());
    await startRecorder(this.#paths);
    const isRecording = async (): Promise<boolean> => (await daemonStatus(this.#paths))?.recorder === true;
    if (!(await poll(isRecording, POLL_MS, PATIENCE_MS))) throw new Error("The workspace recorder did not start.");
    await this.#send(this.#session.prompt(prompt));
  }

  async run(command: string): Promise<void> {
    const call = this.#session.shell(command);
    await this.#send(call.start);
    const { output, exitCode } = this.#shop.run(command);
    await this.#send(call.ending(output, exitCode));
  }

  async edit(name: string, before: string, after: string): Promise<void> {
    const call = this.#session.edit(join(this.#shop.root, name), before, after);
    await this.#send(call.start);
    this.#shop.replace(name, before, after);
    await this.#send(call.ending());
  }

  /** Nothing is fetched. */
  async read(url: string, page: string): Promise<void> {
    const call = this.#session.fetch(url);
    await this.#send(call.start);
    await this.#send(call.ending(page));
  }

  /** The command is never run, whatever the gate says. */
  propose(command: string): Promise<void> {
    return this.#send(this.#session.shell(command).start, "--enforce");
  }

  async finish(reply: string): Promise<void> {
    await this.#send(this.#session.reply(reply));
    await this.#send(this.#session.end());
  }

  /** Waits for the recorder, as a real agent does by thinking between its calls. */
  async #send(payload: JsonObject, ...flags: string[]): Promise<void> {
    const [program = "", ...words] = existsSync(NATIVE_HOOK) ? [NATIVE_HOOK] : [process.execPath, NODE_HOOK];
    const hook = spawnSync(program, [...words, "--home", this.#paths.home, ...flags], {
      input: JSON.stringify(payload),
    });
    if (hook.status !== 0) throw new Error(`The hook failed: ${hook.error?.message ?? hook.stderr.toString()}`);
    await awaitLooks(this.#paths);
  }
}
