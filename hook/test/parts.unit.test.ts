import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { unpack } from "msgpackr";
import t from "tap";
import { encodeFrame } from "../../emitter-sdk/frames.ts";
import { AGENTS, DEFAULT_AGENT } from "../../hosts/agents.ts";
import { ROOT } from "../../test-support/shared.ts";
import { decodeReply, frameHead } from "../envelope.ts";
import { PayloadReader } from "../payload.ts";

const SEEDED = { seed: 1, numRuns: 200 };
const name = fc.string({ maxLength: 64, size: "max" });
const payload = fc.constantFrom(0, 1, 255, 256, 65_535, 65_536).map((length) => Buffer.alloc(length, 7));

t.test("msgpackr reads the hook's envelope, and the hook reads msgpackr's", async (t) => {
  const property = fc.property(name, name, payload, (kind, id, payload) => {
    const sent = Buffer.concat([frameHead(kind, id, payload.length), payload]);
    const [version, sentKind, sentId, sentPayload] = unpack(sent.subarray(4));
    const frame = encodeFrame({ kind, id, payload });
    const reply = decodeReply(frame);
    return (
      sent.readUInt32BE() === sent.length - 4 &&
      JSON.stringify([version, sentKind, sentId, reply.kind]) === JSON.stringify([1, kind, id, kind]) &&
      payload.equals(sentPayload) &&
      payload.equals(reply.payload) &&
      decodeReply(frame.subarray(0, -1)) === undefined
    );
  });
  t.doesNotThrow(() => fc.assert(property, SEEDED));
});

t.test("names are found past any content, wherever the chunks part", async (t) => {
  const text = fc.string({ unit: "binary", minLength: 1 });
  const property = fc.property(text, text, fc.jsonValue(), fc.nat(), (session, call, content, cut) => {
    const decoy = { session_id: "no", tool_use_id: "no", text: '\\","tool_use_id":"no"\\', content };
    const event = Buffer.from(JSON.stringify({ session_id: session, decoy, list: [decoy], tool_use_id: call }));
    const reader = new PayloadReader(DEFAULT_AGENT.nestedMembers);
    reader.push(event.subarray(0, cut % event.length));
    reader.push(event.subarray(cut % event.length));
    const names = DEFAULT_AGENT.namesIn(reader.strings);
    return JSON.stringify([names.session, names.calls]) === JSON.stringify([session, [call]]);
  });
  t.doesNotThrow(() => fc.assert(property, SEEDED));
});

t.test("the hook imports only Node's modules and dependency-free files", async (t) => {
  const seen = new Set(["main.ts", "main-linux.ts"].map((entry) => join(ROOT, "hook", entry)));
  const outside = new Set();
  for (const file of seen) {
    if (!relative(ROOT, file).startsWith("hook/")) outside.add(relative(ROOT, file));
    for (const [, target] of readFileSync(file, "utf8").matchAll(/(?:from|import)[ (]"([^"]+)"/g)) {
      if (target.startsWith(".")) seen.add(join(dirname(file), target));
      else if (!target.startsWith("node:")) outside.add(target);
    }
  }
  const library = ["gap-journal", "json-scanner", "limits", "paths", "protocol"].map(
    (name) => `emitter-sdk/${name}.ts`,
  );
  const hosts = ["agent-hook", "agents", ...AGENTS.map(({ id }) => `${id}/hook`)].map((name) => `hosts/${name}.ts`);
  t.same(outside, new Set([...library, ...hosts]));
});
