import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Paths } from "../emitter-sdk/paths.ts";
import { RECORDER_STARTING } from "../emitter-sdk/protocol.ts";
import { send } from "./send.ts";
import type { Transport } from "./transport.ts";

const SHELLS = ["(sh)", "(dash)", "(bash)", "(zsh)"];

/** The agent's process. Some shells stay between it and its hook, and end with the hook. */
function clientProcess(): number {
  try {
    const [, name = "", , parent = ""] = readFileSync(`/proc/${process.ppid}/stat`, "utf8").split(" ");
    return SHELLS.includes(name) ? Number(parent) : process.ppid;
  } catch {
    return process.ppid;
  }
}

/** The daemon decides how long this takes. The event is recorded whatever comes of it. */
export async function awaitRecorder(transport: Transport, paths: Paths, session: string): Promise<void> {
  const payload = Buffer.from(JSON.stringify({ session, client: clientProcess() }));
  const request = { kind: RECORDER_STARTING, id: randomUUID(), chunks: [payload], bytes: payload.length };
  await send(transport, paths.emitSocket, request);
}
