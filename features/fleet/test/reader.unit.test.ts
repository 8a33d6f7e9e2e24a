import { gzipSync } from "node:zlib";
import fc from "fast-check";
import t from "tap";
import { fleetSchema, serverUrl } from "../../../daemon/config/destinations.ts";
import { signCheckpoint } from "../../../receipt/checkpoint.ts";
import { digestOf, signedText } from "../../../receipt/digest.ts";
import { leafHash, MerkleTree } from "../../../receipt/merkle.ts";
import { didOf, type Signer } from "../../../receipt/public-key.ts";
import { signStatement } from "../../../receipt/statement.ts";
import { chainOf, newSigner } from "../../../receipt/test/support.ts";
import { needsTls } from "../connect.ts";
import { findingsOf } from "../findings.ts";
import { FLEET } from "../limits.ts";
import { enrol, newMachine } from "../machine.ts";
import { machineIdOf } from "../message.ts";
import { Reader } from "../reader.ts";
import { ReaderState } from "../sql/reader-state.ts";

const [signer, next, stranger] = [newSigner(), newSigner(), newSigner()];
const ID = machineIdOf(didOf(signer.publicKey));
const plain = (count: number) => Array.from({ length: count }, () => ({}));
const CHAIN = chainOf(signer, [...plain(6), next, ...plain(5)]);

function message(lines: string[], head = {}) {
  return gzipSync([JSON.stringify({ version: 1, sent: { sequence: 0, leaf: "" }, ...head }), ...lines].join("\n"));
}

function ending(bodies: string[], by: Signer, time = new Date().toISOString(), leaves = bodies) {
  const tree = new MerkleTree();
  for (const body of leaves) tree.append(leafHash(body));
  const last = digestOf(signedText(JSON.parse(bodies.at(-1)!)));
  return {
    checkpoint: signCheckpoint("chain", tree, by),
    heartbeat: signStatement("heartbeat", { last, time }, "chain", by),
  };
}

async function read(messages: Uint8Array[]) {
  const machine = newMachine(ID);
  enrol(machine, "laptop");
  const state = await ReaderState.open();
  const reader = new Reader(state, new Map([[ID, machine]]));
  for (const [at, data] of messages.entries()) {
    await reader.take({ subject: `receipts.${ID}`, data, sequence: at + 1, time: new Date().toISOString() });
  }
  await reader.save();
  const counted = (await state.countsIn()).find(({ name }) => name === "receipts")?.count ?? 0;
  await state.close();
  return { machine, counted, findings: findingsOf(machine, 0).map(({ kind, message }) => `${kind}: ${message}`) };
}

t.test("however pieces of a chain overlap or repeat, each receipt counts once", async (t) => {
  const slices = fc.array(fc.tuple(fc.nat(11), fc.integer({ min: 1, max: 5 })), { maxLength: 8 });
  const property = fc.asyncProperty(slices, async (parts) => {
    const messages = parts.map(([from, length]) => message(CHAIN.slice(from, from + length)));
    const { counted, findings } = await read([...messages, message(CHAIN, ending(CHAIN, next))]);
    return counted === CHAIN.length && findings.length === 0;
  });
  await t.resolves(fc.assert(property, { seed: 11, numRuns: 120 }));
});

t.test("what the enrolled key did not sign changes nothing", async (t) => {
  const foreign = chainOf(stranger, plain(3));
  const bad = [
    Buffer.from("not gzip"),
    gzipSync("not JSON"),
    gzipSync(Buffer.alloc(FLEET.messageBytes + 1)),
    message(Array(FLEET.messageReceipts + 1).fill(CHAIN[0])),
    message(["null", "[]", "{", `${"[".repeat(50_000)}${"]".repeat(50_000)}`]),
    message(foreign),
    message(foreign.map((body) => body.replaceAll(machineIdOf(didOf(stranger.publicKey)), ID))),
    message([CHAIN[1]!.replace('"success"', '"failure"'), CHAIN[3]!.replace('"success"', '"failure"')]),
    message([
      CHAIN[0]!.replace('"status"', '"status":"failure","status"'),
      `{"receipt":${foreign[0]},"receipt":${CHAIN[0]},"details":null}`,
      `{"receipt":${CHAIN[0]},"details":{"salt":"a"},"details":null}`,
    ]),
    message([], ending([...CHAIN, ...CHAIN], stranger)),
  ];
  t.match(await read(bad), { counted: 0, machine: { heardAt: undefined, claimed: 0, rejected: 20 } });
  const { counted, findings } = await read([message(CHAIN.slice(0, 3)), ...bad, message(CHAIN.slice(3))]);
  t.same([counted, findings], [CHAIN.length, []]);
});

t.test("a receipt in parts counts once it is whole, also after its parts were begun again", async (t) => {
  const text = Buffer.from(CHAIN[0]!).toString("base64");
  const part = (offset: number, end?: number) =>
    message([text.slice(offset, end)], { part: { offset, isLast: end === undefined } });
  t.match(await read([part(0, 101)]), { counted: 0, machine: { rejected: 0 } });
  t.match(await read([part(0, 101), part(0, 51), part(51, 302), part(302)]), { counted: 1, machine: { rejected: 0 } });
  t.match(await read([part(0, 51), part(302)]), { counted: 0, machine: { rejected: 1 } });
});

t.test("a key that was rotated out signs nothing later", async (t) => {
  const withOldKey = chainOf(signer, plain(14));
  const { counted, findings } = await read([message(CHAIN), message(withOldKey.slice(12), ending(withOldKey, signer))]);
  t.same([counted, findings], [CHAIN.length, []]);
});

t.test("holes, a cut end, a false checkpoint and a break are findings", async (t) => {
  const findings = async (...messages: Uint8Array[]) => (await read(messages)).findings.join();
  t.match(await findings(message(CHAIN.slice(0, 2)), message(CHAIN.slice(4))), /^missing: .*receipts 3 to 4/);
  t.match(await findings(message(CHAIN.slice(0, 11), ending(CHAIN, next))), /^missing: .*receipt 12 /);
  t.match(
    await findings(message(CHAIN, ending(CHAIN, next, undefined, CHAIN.toReversed()))),
    /^forked: Its checkpoint/,
  );
  t.match(await findings(message(chainOf(signer, [{ runtime: { channel: "daemon", event: "break" } }]))), /^broken/);
});

t.test("neither a replay nor a clock that runs ahead hides a silence", async (t) => {
  const heard = async (time: string) =>
    (await read([message([], ending(CHAIN.slice(0, 1), signer, time))])).machine.heardAt!;
  t.equal(await heard("2020-01-01T00:00:00.000Z"), Date.parse("2020-01-01T00:00:00.000Z"));
  t.ok((await heard("2999-01-01T00:00:00.000Z")) <= Date.now());
});

t.test("only loopback may go without TLS, and an address holds no credentials", async (t) => {
  const tls = (server: string) => needsTls(serverUrl(server), { servers: [server] });
  t.same(["nats://127.0.0.1:4222", "LOCALHOST", "[::1]:4222"].map(tls), [false, false, false]);
  t.same(["nats://nats.example", "127.0.0.1.example", "tls://localhost"].map(tls), [true, true, true]);
  for (const server of ["nats://user:secret@localhost", "https://localhost", ""]) {
    t.notOk(fleetSchema.safeParse({ servers: [server] }).success, server);
  }
});
