import { Connection } from "../../emitter-sdk/connection.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { type Alert, alertOf } from "./alert.ts";

/** Keeps a connection to the daemon, which closes however that ends, and however soon another takes its place. */
export class DaemonWatch {
  readonly #paths: Paths;
  #connection: Connection | undefined;
  #isKnownDown = false;

  constructor(paths: Paths) {
    this.#paths = paths;
  }

  async connect(): Promise<void> {
    this.#connection ??= await Connection.open(this.#paths.emitSocket).catch(() => undefined);
    if (this.#connection) this.#isKnownDown = false;
  }

  async *look(): AsyncGenerator<Alert> {
    if (!this.#connection?.isOpen && !this.#isKnownDown) {
      const what = this.#connection ? "has stopped" : "is not running";
      [this.#connection, this.#isKnownDown] = [undefined, true];
      yield alertOf("daemon-stopped", `The daemon for ${this.#paths.home} ${what}.`);
    }
    await this.connect();
  }
}
