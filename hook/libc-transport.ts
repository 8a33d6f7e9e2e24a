import { readSync, writeSync } from "node:fs";
import { describe } from "./failure.ts";
import type { Ending, Exchange } from "./transport.ts";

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

/** Makes the next call that blocks end by the deadline. False if that has passed. */
function limitWait(socket: number, option: number, deadline: number): boolean {
  const leftMs = Math.ceil(deadline - performance.now());
  if (leftMs <= 0) return false;
  const timeval = Buffer.alloc(TIMEVAL_BYTES);
  timeval.writeUInt32LE(Math.floor(leftMs / 1000), 0);
  timeval.writeUInt32LE((leftMs % 1000) * 1000, TIMEVAL_BYTES / 2);
  return libcSetOption(socket, SOL_SOCKET, option, timeval) === 0;
}

/** A wait that ran out, or that a suspend and resume cut short: the deadline decides. */
function isInterruption(error: unknown): boolean {
  return describe(error).startsWith("EAGAIN") || describe(error).startsWith("EINTR");
}

/** Stops early if the daemon hangs up, which may have said why first. */
function writeAll(socket: number, chunks: Buffer[], deadline: number): void {
  for (const chunk of chunks) {
    let written = 0;
    while (written < chunk.length && limitWait(socket, SO_SNDTIMEO, deadline)) {
      try {
        written += writeSync(socket, chunk, written, chunk.length - written);
      } catch (error) {
        if (!isInterruption(error)) return;
      }
    }
  }
}

function readAll(socket: number, onData: (chunk: Buffer) => boolean, deadline: number): Ending {
  let buffer = Buffer.alloc(READ_BYTES);
  while (limitWait(socket, SO_RCVTIMEO, deadline)) {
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
  const deadline = performance.now() + exchange.timeoutMs;
  const socket = libcSocket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const address = Buffer.concat([Buffer.from([AF_UNIX, 0]), Buffer.from(exchange.socketPath)]);
  if (!limitWait(socket, SO_SNDTIMEO, deadline) || libcConnect(socket, address) !== 0) return "unreachable";
  writeAll(socket, exchange.chunks, deadline);
  return readAll(socket, exchange.onData, deadline);
}
