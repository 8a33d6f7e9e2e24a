// The body of a row of the index is a run of sections. Each is compressed alone, so that a search unpacks only those
// that it needs. A section is text with one character for each byte, since decoding would take longer than searching.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

/** Higher ones take twice as long, for a row that is a fifteenth smaller. */
const QUALITY = 4;
const LENGTH_BYTES = 4;

export function pack(sections: string[]): Buffer {
  const parts = sections.flatMap((section) => {
    const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY };
    const [length, bytes] = [
      Buffer.alloc(LENGTH_BYTES),
      brotliCompressSync(Buffer.from(section, "latin1"), { params }),
    ];
    length.writeUInt32BE(bytes.length);
    return [length, bytes];
  });
  return Buffer.concat(parts);
}

/** Throws if the body is damaged. */
export function unpack(body: Buffer, section: number): string {
  const endOf = (start: number): number => start + LENGTH_BYTES + body.readUInt32BE(start);
  let start = 0;
  for (let passed = 0; passed < section; passed += 1) start = endOf(start);
  return brotliDecompressSync(body.subarray(start + LENGTH_BYTES, endOf(start))).toString("latin1");
}
