// The workspace recorder: a process of the user's that looks at repositories for the daemon, while a session is open.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, fstatSync, openSync, statSync } from "node:fs";
import { createConnection, type Socket } from "node:net";
import { poll } from "../../../common/poll.ts";
import { encodeFrame, type Frame, FrameReader } from "../../../emitter-sdk/frames.ts";
import { pathsOf } from "../../../emitter-sdk/paths.ts";
import { DONE, REFUSED } from "../../../emitter-sdk/protocol.ts";
import { Fingerprints } from "../fingerprints.ts";
import { CHANGES } from "../limits.ts";
import { ABANDONED, ATTACH, INSPECT, type Requests } from "../protocol.ts";
import { realPathOf } from "./locate.ts";
import { Recorder } from "./recorder.ts";
import { makeScratchFolder } from "./scratch-folder.ts";
import { answerGate } from "./unsaved.ts";

const RECONNECT_EVERY_MS = 100;
/** V8 would keep the garbage of a large look for as long as the process is idle. */
const COLLECT_AFTER_MS = 2000;

const paths = pathsOf(process.argv[2] ?? "");
const scratch = makeScratchFolder();
const recorder = new Recorder({
  scratch,
  home: realPathOf(paths.home),
  fingerprints: Fingerprints.readOrCreate(paths),
});
const collecting = setTimeout(() => globalThis.gc?.(), COLLECT_AFTER_MS);

/** Held open, the store's inode can't be given to that of a new home in the same place. */
const store = openSync(paths.store, "r");
const isHomeGone = (): boolean => statSync(paths.store, { throwIfNoEntry: false })?.ino !== fstatSync(store).ino;

async function connect(): Promise<Socket | undefined> {
  if (isHomeGone()) process.exit();
  const socket = createConnection(paths.emitSocket);
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}

/** Answers the daemon's requests until it goes away. */
async function serve(socket: Socket): Promise<void> {
  const send = (kind: string, id: string, value: object): boolean =>
    socket.write(encodeFrame({ kind, id, payload: Buffer.from(JSON.stringify(value)) }));

  async function answer({ kind, id, payload }: Frame): Promise<void> {
    if (kind === REFUSED) {
      if (JSON.parse(payload.toString()).reason !== "stopping") process.exit();
    } else if (kind === ABANDONED) {
      send(DONE, id, { sessions: await recorder.sessions.nextAbandoned() });
    } else if (kind === INSPECT) {
      send(DONE, id, await answerGate(JSON.parse(payload.toString()), scratch));
    } else {
      const missed = await recorder.handle(kind as keyof Requests, JSON.parse(payload.toString()));
      if (socket.writable) send(DONE, id, { findings: recorder.takeFindings(), missed });
      collecting.refresh();
    }
  }

  const reader = new FrameReader();
  socket.on("data", (chunk: Buffer) => reader.push(chunk, (frame) => void answer(frame)));
  send(ATTACH, randomUUID(), {});
  await once(socket, "close").catch(() => {});
  if (existsSync(paths.stopped)) process.exit();
}

setInterval(() => {
  if (isHomeGone() || recorder.isDone) process.exit();
  recorder.sessions.findAbandoned();
}, CHANGES.tickMs);
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => process.exit());

for (let socket; (socket = await poll(connect, RECONNECT_EVERY_MS, CHANGES.connectMs)); ) await serve(socket);
process.exit();
