import { readSync, writeSync } from "node:fs";
import { describe } from "./failure.ts";
import { Countdown, type Ending, type Exchange, TICK_MS } from "./transport.ts";

/**
 * Blocking sockets from the C library, bound in libc.json. `node:net` brings in host name lookups, which a static
 * binary can't have, and the dynamic loader is most of what the hook costs. An array is passed as pointer and length.
 */
declare function libcSocket(family: number, type: number, protocol: number): number;
declare function libcConnect(socket: number, address: Uint8Array): number;
declare function libcSetOption(socket: number, level: number, name: number, value: Uint8Array): number;

/** As on Linux for x64 and arm64. */
const AF_UNIX = 1;
const SOCK_STREAM = 1;
const SOCK_CLOEXEC = 0x80000;
const SOL_SOCKET = 1;
const SO_RCVTIMEO = 20;
const SO_SNDTIMEO = 21;
const TIMEVAL_BYTES = 16;

const READ_BYTES = 4096;

function limitWait(socket: number, option: number, ms: number): boolean {
  const timeval = Buffer.alloc(TIMEVAL_BYTES);
  timeval.writeUInt32LE(Math.floor(ms / 1000), 0);
  timeval.writeUInt32LE((ms % 1000) * 1000, TIMEVAL_BYTES / 2);
  return libcSetOption(socket, SOL_SOCKET, option, timeval) === 0;
}

/** A wait that ran out, or that a suspend and resume cut short. The compiled runtime calls EINTR by its number. */
function isInterruption(error: unknown): boolean {
  const code = describe(error).split(":")[0] ?? "";
  return code === "EAGAIN" || code === "EINTR" || code === "E4";
}

/** Stops early if the daemon hangs up, which may have said why first. */
function writeAll(socket: number, chunks: Buffer[], countdown: Countdown): void {
  for (const chunk of chunks) {
    let written = 0;
    while (written < chunk.length && countdown.tick()) {
      try {
        written += writeSync(socket, chunk, written, chunk.length - written);
      } catch (error) {
        if (!isInterruption(error)) return;
      }
    }
  }
}

function readAll(socket: number, onData: (chunk: Buffer) => boolean, countdown: Countdown): Ending {
  let buffer = Buffer.alloc(READ_BYTES);
  while (countdown.tick()) {
    try {
      const length = readSync(socket, buffer, 0, buffer.length, null);
      if (length === 0 || onData(buffer.subarray(0, length))) return "over";
      if (length === buffer.length) buffer = Buffer.alloc(2 * length);
    } catch (error) {
      if (!isInterruption(error)) return "over";
    }
  }
  return "timeout";
}

export async function overLibc(exchange: Exchange): Promise<Ending> {
  const socket = libcSocket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const address = Buffer.concat([Buffer.from([AF_UNIX, 0]), Buffer.from(exchange.socketPath)]);
  if (!limitWait(socket, SO_SNDTIMEO, exchange.timeoutMs) || libcConnect(socket, address) !== 0) return "unreachable";
  limitWait(socket, SO_SNDTIMEO, TICK_MS);
  limitWait(socket, SO_RCVTIMEO, TICK_MS);
  const countdown = new Countdown(exchange.timeoutMs);
  writeAll(socket, exchange.chunks, countdown);
  return readAll(socket, exchange.onData, countdown);
}
