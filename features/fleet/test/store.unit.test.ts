import { gzipSync } from "node:zlib";
import fc from "fast-check";
import t from "tap";
import { canonical } from "../../../receipt/canonical.ts";
import { digestOf } from "../../../receipt/digest.ts";
import { blankRuntime } from "../../../receipt/issue.ts";
import { didOf } from "../../../receipt/public-key.ts";
import { chainOf, newSigner } from "../../../receipt/test/support.ts";
import { signVouch } from "../../../receipt/vouch.ts";
import { SEGMENT_RECEIPTS } from "../../../store/search-index.ts";
import { callsAt } from "../../../store/views/calls.ts";
import { tableRow } from "../../report/index.ts";
import { find, updateIndex } from "../../search/index.ts";
import { findingsOf } from "../findings.ts";
import { enrol, newMachine } from "../machine.ts";
import { machineIdOf } from "../message.ts";
import { Reader } from "../reader.ts";
import { ReaderState } from "../sql/reader-state.ts";

const signer = newSigner();
const idOf = ({ publicKey }) => machineIdOf(didOf(publicKey));
const own = (event: string, facts = {}) => ({ runtime: { channel: "daemon", event, ...facts } });

async function reading() {
  const machine = newMachine(idOf(signer));
  enrol(machine, "laptop");
  const state = await ReaderState.open();
  const reader = new Reader(state, new Map([[machine.id, machine]]));
  let sequence = 0;
  const take = async (lines: string[], id = machine.id) => {
    const data = gzipSync([JSON.stringify({ version: 1, sent: { sequence: 0, leaf: "" } }), ...lines].join("\n"));
    await reader.take({ subject: `receipts.${id}`, data, sequence: ++sequence, time: new Date().toISOString() });
    await reader.save();
  };
  return { machine, state, reader, take, kinds: () => findingsOf(machine, 0).map(({ kind }) => kind) };
}

t.test("whatever an enrolled key signs, every receipt is kept and no search fails", async (t) => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("daemon", "gap", [{ kind: "shell" }], [[1, 2]]));
  const some = (names: string[]) => fc.dictionary(fc.constantFrom(...names), odd, { maxKeys: 8 });
  const detailNames = ["input", "actions", "cwd", "error", "hosts", "context", "marks", "sealed", "workspace"];
  const steps = fc.sample(fc.tuple(some(Object.keys(blankRuntime())), some(detailNames)), { seed: 18, numRuns: 400 });
  const details = [...steps.map(([, kept]) => canonical(kept)), `{"input":${"[".repeat(1200)}${"]".repeat(1200)}}`];
  const drafts = details.map((text, at) => ({
    runtime: {
      channel: "sdk",
      event: "call",
      role: "end",
      egress: ["network"],
      ...steps[at]?.[0],
      details_hash: digestOf(text),
    },
  }));
  const { machine, state, take } = await reading();
  await take(chainOf(signer, drafts).map((body, at) => `{"receipt":${body},"details":${details[at]}}`));
  const { database } = state.store;
  t.same([machine.rejected, (await state.store.entriesAfter(0, 1000)).length], [0, details.length]);
  for (const search of [{}, { words: ["a"] }, { path: "a" }, { host: "a" }, { project: "/a" }, { warned: true }]) {
    await t.resolves(async () => (await callsAt(database, await find(database, search))).map(tableRow));
  }
  await state.close();
});

t.test("a machine's key vouches for nobody", async (t) => {
  const [{ state, reader, take }, other] = [await reading(), newSigner()];
  await take(chainOf(signer, [{}]));
  const vouch = signVouch({ key: didOf(other.publicKey), name: "made-up", job: false, commit: "" }, signer);
  await take(chainOf(other, [own("vouch", { vouch })]), idOf(other));
  t.equal(reader.machines.get(idOf(other)).name, undefined);
  await state.close();
});

t.test("a daemon that starts with fewer agents, or with hooks that never ran, is a finding", async (t) => {
  const start = (agents: string[], more = {}) => own("daemon-start", { coverage: { agents, mode: "shadow", ...more } });
  for (const [steps, expected] of [
    [[start(["codex"]), start(["codex", "cursor"])], []],
    [[start(["codex"]), start([])], ["recording-off"]],
    [[start([], { off: ["codex"] })], ["recording-off"]],
    [[start([], { off: ["codex"] }), start(["codex"])], []],
  ]) {
    const [{ state, take, kinds }, chain] = [await reading(), chainOf(signer, steps)];
    await take(chain);
    await take(chain);
    t.same(kinds(), expected);
    await state.close();
  }
});

t.test("a rollback to before the trimmed receipts still shows", async (t) => {
  const { machine, state, take, kinds } = await reading();
  await take(chainOf(signer, [{}, {}, {}]));
  machine.trimmed = await state.store.remove(machine.id, Date.now() + 1);
  await state.removeHashes(machine.id, machine.trimmed.sequence);
  t.equal((await state.hashesBetween(machine.id, 1, 3)).size, 0);
  while (Date.now() <= machine.trimmed.time);
  await take(chainOf(signer, [{}]));
  t.same(kinds(), ["rolled-back"]);
  await state.close();
});

t.test("the search index follows details that come late, that are forgotten, and that are trimmed", async (t) => {
  const details = canonical({ input: { command: "needle" } });
  const call = { runtime: { channel: "sdk", event: "call", role: "end", details_hash: digestOf(details) } };
  const chain = chainOf(signer, [call, ...Array(SEGMENT_RECEIPTS + 200).fill({}), own("forget", { erased: [[1, 1]] })]);
  const { machine, state, take } = await reading();
  const { database } = state.store;
  /** How many rows a change has left, and what is found once they are built again. */
  const afterChange = async () => {
    const { length } = await database.all("SELECT 1 FROM search_index");
    await updateIndex(database);
    return [length, await find(database, { words: ["needle"] })];
  };
  for (let at = 0; at < chain.length - 1; at += 250) await take(chain.slice(at, Math.min(at + 250, chain.length - 1)));
  await updateIndex(database);
  t.same(await afterChange(), [1, []]);
  await take([`{"receipt":${chain[0]},"details":${details}}`]);
  t.same(await afterChange(), [0, [1]]);
  await take(chain.slice(-1));
  t.same(await afterChange(), [0, []]);
  await state.store.remove(machine.id, Number.MAX_SAFE_INTEGER);
  t.same(await afterChange(), [0, []]);
  await state.close();
});
