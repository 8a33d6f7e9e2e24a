import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import t from "tap";
import { IndexWorker } from "../index-worker.ts";
import { withStoreOf } from "./random-chains.ts";

const { STORE_TO_INDEX: store, EXIT_AFTER_MS: delay } = process.env;

if (store) {
  const worker = new IndexWorker(store);
  await worker.build(0);
  setTimeout(() => process.exit(7), Number(delay));
  for (;;) await worker.build(0);
}

t.test("a program that exits while its worker reads the store is not aborted", (t) =>
  withStoreOf(t.testdir(), [{}, {}], async (_, { path }) => {
    for (const ms of [1, 3, 5, 8]) {
      const env = { ...process.env, STORE_TO_INDEX: path, EXIT_AFTER_MS: `${ms}` };
      t.same(await once(fork(fileURLToPath(import.meta.url), { env, stdio: "ignore" }), "exit"), [7, null]);
    }
  }),
);
