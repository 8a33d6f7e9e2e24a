import type { Writable } from "node:stream";
import { Packr } from "msgpackr";
import { LIMITS } from "./limits.ts";
import { LENGTH_BYTES, MAX_FRAME_BYTES, PROTOCOL_VERSION } from "./protocol.ts";

export interface Frame {
  kind: string;
  id: string;
  payload: Buffer;
}

/** The stream can't be read any further: close the connection. */
export class FrameError extends Error {
  readonly reason: "too-large" | "bad-frame";

  constructor(reason: FrameError["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

const packr = new Packr({ useRecords: false });
const ENVELOPE_MARKER = 0x94;
const MAX_NAME_LENGTH = 64;

export function encodeFrame({ kind, id, payload }: Frame): Buffer {
  const body = packr.pack([PROTOCOL_VERSION, kind, id, payload]);
  const frame = Buffer.allocUnsafe(LENGTH_BYTES + body.length);
  frame.writeUInt32BE(body.length);
  frame.set(body, LENGTH_BYTES);
  return frame;
}

/** The frames of one turn of the event loop leave in one write. */
export function writeBatched(stream: Writable, frame: Buffer): void {
  if (stream.writableCorked === 0) {
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
  stream.write(frame);
}

function notAnEnvelope(): FrameError {
  return new FrameError("bad-frame", "the frame is not the msgpack array [version, kind, id, payload]");
}

function isName(value: unknown): value is string {
  return typeof value === "string" && value.length <= MAX_NAME_LENGTH;
}

function decodeFrame(body: Buffer): Frame {
  let envelope: unknown;
  try {
    envelope = packr.unpack(body);
  } catch {
    throw notAnEnvelope();
  }
  if (!Array.isArray(envelope)) throw notAnEnvelope();
  const [version, kind, id, payload]: unknown[] = envelope;
  if (typeof version === "number" && version !== PROTOCOL_VERSION) {
    throw new FrameError(
      "bad-frame",
      `the frame has protocol version ${version}, not ${PROTOCOL_VERSION}; run \`receipts setup\` again`,
    );
  }
  if (version !== PROTOCOL_VERSION || !isName(kind) || !isName(id) || !Buffer.isBuffer(payload)) throw notAnEnvelope();
  return { kind, id, payload };
}

function checkedLength(length: number): number {
  if (length > MAX_FRAME_BYTES) {
    throw new FrameError("too-large", `a frame of ${length} bytes is past the limit of ${LIMITS.eventBytes} bytes`);
  }
  if (length === 0) throw notAnEnvelope();
  return length;
}

/** Turns the chunks of a stream into frames. A frame that spans chunks is copied once, into memory of its own. */
export class FrameReader {
  readonly #prefix = Buffer.alloc(LENGTH_BYTES);
  /** What is being filled: the length prefix, or a body. */
  #target = this.#prefix;
  #filled = 0;

  /** The whole size of the frame that has begun to arrive, or 0. */
  get incompleteBytes(): number {
    return this.#target === this.#prefix ? this.#filled : this.#target.length;
  }

  push(chunk: Buffer, onFrame: (frame: Frame) => void): void {
    let offset = 0;
    while (offset < chunk.length) {
      const readingBody = this.#target !== this.#prefix;
      if (readingBody && this.#filled === 0 && chunk[offset] !== ENVELOPE_MARKER) throw notAnEnvelope();
      const copied = chunk.copy(this.#target, this.#filled, offset);
      offset += copied;
      this.#filled += copied;
      if (this.#filled < this.#target.length) return;
      this.#filled = 0;

      if (readingBody) {
        const body = this.#target;
        this.#target = this.#prefix;
        onFrame(decodeFrame(body));
        continue;
      }
      const length = checkedLength(this.#prefix.readUInt32BE());
      if (length <= chunk.length - offset) {
        onFrame(decodeFrame(chunk.subarray(offset, offset + length)));
        offset += length;
      } else {
        this.#target = Buffer.allocUnsafeSlow(length);
      }
    }
  }
}
