import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { loadSigner } from "../../daemon/chain/keys.ts";
import { FLEET } from "../../features/fleet/limits.ts";
import { machineIdOf, pack } from "../../features/fleet/message.ts";
import { signCheckpoint } from "../../receipt/checkpoint.ts";
import { digestOf, signedText } from "../../receipt/digest.ts";
import { leafHash, MerkleTree } from "../../receipt/merkle.ts";
import { signStatement } from "../../receipt/statement.ts";
import { Database } from "../../store/database.ts";
import { pagesOf, parseRow } from "../../store/entries.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { hookPayload, newCallId, ordinaryCommand } from "../inputs.ts";
import { elapsed, figure, report } from "../measure.ts";
import { forwarded, NATS_SERVER, NatsServer } from "../nats-server.ts";
import { ingest } from "./ingest.ts";

const EVENTS = 50_000;
const LONE_EVENTS = 20;
const LONE_MESSAGES = 10_000;

async function storedBytes(server: NatsServer): Promise<number> {
  const connection = await connect({ servers: server.url });
  const { state } = await (await jetstreamManager(connection)).streams.info(FLEET.stream);
  await connection.close();
  return state.bytes;
}

function stateBytes({ paths }: BenchHome): number {
  return statSync(join(paths.state, "fleet.db")).size;
}

/** An agent at its usual pace fills no batch: each receipt travels alone, with a checkpoint and a heartbeat. */
async function loneReceipts(home: BenchHome, server: NatsServer): Promise<void> {
  const before = await storedBytes(server);
  for (let sent = 0; sent < LONE_EVENTS; sent++) {
    const call = { tool_name: "Bash", tool_use_id: newCallId(), tool_input: { command: ordinaryCommand() } };
    await home.hook(Buffer.from(JSON.stringify(hookPayload("PreToolUse", crypto.randomUUID(), call))));
    await forwarded(home);
  }
  report(
    "Fleet: in the stream, for a receipt sent alone",
    ((await storedBytes(server)) - before) / LONE_EVENTS,
    "bytes",
  );
}

/** What the forwarder would have sent, had this home's first receipts come one at a time. */
async function messagesOfOne({ paths }: BenchHome, count: number): Promise<{ subject: string; data?: Uint8Array }[]> {
  const [signer, tree] = [loadSigner(paths.signingKey), new MerkleTree()];
  if (!signer) throw new Error("The home has no key.");
  const store = await Database.open(paths.store, "read");
  const messages = [];
  for await (const page of pagesOf(store, 1, count)) {
    for (const row of page) {
      const { receipt } = parseRow(row);
      const origin = receipt.credentialSubject.chain.chain_id;
      const sent = { sequence: row.sequence, leaf: leafHash(row.body) };
      tree.append(sent.leaf);
      const checkpoint = signCheckpoint(origin, tree, signer);
      const claims = { last: digestOf(signedText(receipt)), time: receipt.issuanceDate };
      const heartbeat = signStatement("heartbeat", claims, origin, signer);
      const data = await pack({ version: 1, sent, checkpoint, heartbeat, lines: [row.body] }, FLEET.messageBytes);
      messages.push({ subject: FLEET.subjectPrefix + machineIdOf(receipt.issuer.id), data });
    }
  }
  await store.close();
  return messages;
}

/** The server and the reader at their worst: one receipt in each message, as from a fleet of unhurried machines. */
async function loneMessages(bench: Bench, home: BenchHome): Promise<void> {
  const server = await new NatsServer(bench.folder()).start();
  try {
    const reader = await bench.home().start();
    await reader.stop();
    writeFileSync(reader.paths.config, `[fleet_reader]\nservers = "${server.url}"\n`);
    reader.cli("fleet", "init");
    reader.cli("fleet", "enrol", home.paths.publicKey);
    const messages = await messagesOfOne(home, LONE_MESSAGES);
    const connection = await connect({ servers: server.url });
    const stream = (await jetstreamManager(connection)).jetstream();
    const left = messages.values();
    const publish = async (): Promise<void> => {
      for (const { subject, data } of left) await stream.publish(subject, data);
    };
    const storing = await elapsed(() => Promise.all(Array.from({ length: 64 }, publish)));
    await connection.close();
    report("Fleet: the server stores messages of one receipt", (messages.length * 1000) / storing, "/s");
    report(
      "Fleet: the reader verifies those, whole process",
      (messages.length * 1000) / (await elapsed(() => reader.cli("fleet"))),
      "/s",
    );
    report("Fleet: the reader's state, for each of those", stateBytes(reader) / messages.length, "bytes");
  } finally {
    await server.kill();
  }
}

async function measure(bench: Bench, server: NatsServer): Promise<void> {
  const home = await bench.home().start();
  ingest(home, EVENTS / 5);
  const top = ingest(home, EVENTS);

  writeFileSync(home.paths.config, `[fleet]\nservers = "${server.url}"\n`);
  home.cli("fleet", "init");
  home.cli("fleet", "enrol", home.paths.publicKey);
  const backlog = await elapsed(() => forwarded(home));
  const size = await forwarded(home);
  report("Fleet: forwarding a backlog", (size * 1000) / backlog, "receipts/s");
  report("Fleet: in the stream, for a receipt of a backlog", (await storedBytes(server)) / size, "bytes");

  const recording = (EVENTS * 1000) / ingest(home, EVENTS);
  const rate = (EVENTS * 1000) / (recording + (await elapsed(() => forwarded(home))));
  const detail = `${figure(rate)} against ${figure(top)} receipts/s`;
  report("Fleet: recorded and forwarded, over recording alone", rate / top, "times", { atLeast: 0.5 }, detail);

  await loneReceipts(home, server);
  const total = await forwarded(home);
  report(
    "Fleet: the reader verifies, whole process",
    (total * 1000) / (await elapsed(() => home.cli("fleet"))),
    "receipts/s",
  );
  report("Fleet: the reader's state, for each receipt", stateBytes(home) / total, "bytes");
  report("Fleet: the reader, with nothing new", await elapsed(() => home.cli("fleet")), "ms");
  await home.stop();
  await loneMessages(bench, home);
}

export default async function fleetSuite(bench: Bench): Promise<void> {
  if (NATS_SERVER === undefined) return console.log("Fleet: skipped, since there is no nats-server on PATH.");
  const server = await new NatsServer(bench.folder()).start();
  await measure(bench, server).finally(() => server.kill());
}
