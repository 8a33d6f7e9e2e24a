import { LENGTH_BYTES, PROTOCOL_VERSION } from "../emitter-sdk/protocol.ts";

/** The one msgpack shape of the protocol, written here because msgpackr does not run once compiled. */
const ARRAY_OF_FOUR = 0x94;
const FIXSTR = 0xa0;
const FIXSTR_MAX_BYTES = 31;
const STR8 = 0xd9;
const BIN8 = 0xc4;
const BIN32 = 0xc6;

export interface Reply {
  kind: string;
  payload: Buffer;
}

function encodeName(name: string): Buffer {
  const bytes = Buffer.from(name);
  const marker = bytes.length > FIXSTR_MAX_BYTES ? [STR8, bytes.length] : [FIXSTR + bytes.length];
  return Buffer.concat([Buffer.from(marker), bytes]);
}

/** All of a frame that comes before its payload, so that the payload need not be copied. */
export function frameHead(kind: string, id: string, payloadBytes: number): Buffer {
  const head = Buffer.concat([
    Buffer.from([0, 0, 0, 0, ARRAY_OF_FOUR, PROTOCOL_VERSION]),
    encodeName(kind),
    encodeName(id),
    Buffer.from([BIN32, 0, 0, 0, 0]),
  ]);
  head.writeUInt32BE(head.length - LENGTH_BYTES + payloadBytes, 0);
  head.writeUInt32BE(payloadBytes, head.length - 4);
  return head;
}

function nameAt(frame: Buffer, offset: number): { start: number; end: number } {
  const marker = frame.readUInt8(offset);
  if (marker === STR8) return { start: offset + 2, end: offset + 2 + frame.readUInt8(offset + 1) };
  if (marker < FIXSTR || marker > FIXSTR + FIXSTR_MAX_BYTES) throw new Error("a name is not a string");
  return { start: offset + 1, end: offset + 1 + marker - FIXSTR };
}

/** The first frame of `bytes`, or undefined until all of it is there. Throws if it is not an envelope. */
export function decodeReply(bytes: Buffer): Reply | undefined {
  if (bytes.length <= LENGTH_BYTES) return undefined;
  if (bytes.readUInt8(LENGTH_BYTES) !== ARRAY_OF_FOUR) throw new Error("the frame is not an array of four");
  const end = LENGTH_BYTES + bytes.readUInt32BE(0);
  if (bytes.length < end) return undefined;

  const kind = nameAt(bytes, LENGTH_BYTES + 2);
  const id = nameAt(bytes, kind.end);
  const marker = bytes.readUInt8(id.end);
  if (marker < BIN8 || marker > BIN32) throw new Error("the payload is not binary");
  const start = id.end + 1 + 2 ** (marker - BIN8);
  return { kind: bytes.toString("utf8", kind.start, kind.end), payload: bytes.subarray(start, end) };
}
