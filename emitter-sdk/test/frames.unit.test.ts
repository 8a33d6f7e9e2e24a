import fc from "fast-check";
import { pack } from "msgpackr";
import t from "tap";
import { encodeFrame, type Frame, FrameError, FrameReader } from "../frames.ts";

function read(chunks: Buffer[]) {
  const [reader, frames] = [new FrameReader(), [] as Frame[]];
  for (const chunk of chunks) reader.push(chunk, (frame) => frames.push(frame));
  return frames;
}

function framed(body: Buffer) {
  return Buffer.concat([Buffer.of(0, 0, 0, body.length), body]);
}

t.test("frames come out whole, however the stream is cut", async (t) => {
  const name = fc.string({ maxLength: 40 });
  const frame = fc.record({
    kind: name,
    id: name,
    payload: fc.uint8Array({ maxLength: 600, size: "max" }).map((bytes) => Buffer.from(bytes)),
  });
  const holds = fc.property(
    fc.array(frame),
    fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }),
    (frames, sizes) => {
      const stream = Buffer.concat(frames.map(encodeFrame));
      const chunks: Buffer[] = [];
      for (let at = 0; at < stream.length; at += chunks.at(-1)!.length)
        chunks.push(stream.subarray(at, at + sizes[chunks.length % sizes.length]!));
      return JSON.stringify(read(chunks)) === JSON.stringify(frames);
    },
  );
  t.equal(fc.check(holds, { seed: 1, numRuns: 300 }).counterexample, null);
});

t.test("any bytes give frames or a FrameError", async (t) => {
  const holds = fc.property(fc.uint8Array({ maxLength: 60 }), (bytes) => {
    try {
      return read([framed(Buffer.of(0x94, ...bytes))]).length === 1;
    } catch (error) {
      return error instanceof FrameError;
    }
  });
  t.equal(fc.check(holds, { seed: 1, numRuns: 1000 }).counterexample, null);
});

t.test("a bad frame is refused by its first bytes, with the cause", async (t) => {
  t.throws(() => read([Buffer.of(0x7f, 0, 0, 0)]), { reason: "too-large" });
  t.throws(() => read([Buffer.of(0, 1, 0, 0, 0x7b)]), { reason: "bad-frame" });
  t.throws(() => read([framed(pack([2, "sdk", "id", Buffer.of()]))]), /protocol version 2/);
  t.throws(() => read([framed(pack([1, "sdk", "id", "text, not bin"]))]), { reason: "bad-frame" });
});
