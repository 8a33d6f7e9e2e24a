import { randomBytes, randomUUID } from "node:crypto";
import { parseConfig } from "../../daemon/config/parse.ts";
import { Approvals } from "../../daemon/gate/approvals.ts";
import { classify } from "../../daemon/gate/classify.ts";
import { Gate } from "../../daemon/gate/gate.ts";
import { Memory } from "../../daemon/policy/memory.ts";
import { redact } from "../../daemon/prepare/redact.ts";
import { settingsOf } from "../../daemon/prepare/settings.ts";
import { claudeCode } from "../../hosts/claude-code/adapter.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { Database } from "../../store/database.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, hookPayload, newCallId, ordinaryCommand } from "../inputs.ts";
import { describeTiming, figure, report, withPauses } from "../measure.ts";

const SESSION = randomUUID();
const ROUNDS = 100;
const source = CONTENTS["source code"];

/** Prose with a link and a command in each paragraph. */
function page(length: number): string {
  let text = "";
  while (text.length < length) {
    const link = `https://docs.example.org/guide/${randomUUID().slice(0, 8)}`;
    text += `The cache is rebuilt whenever its settings change, as ${link} explains. To check that, run \`${ordinaryCommand()}\`.\n\n`;
  }
  return text;
}

const start = (tool_name: string, tool_input: JsonObject): JsonObject =>
  hookPayload("PreToolUse", SESSION, { tool_name, tool_input, tool_use_id: newCallId() });
const end = (tool: string, input: JsonObject, tool_response: JsonObject): JsonObject => ({
  ...start(tool, input),
  hook_event_name: "PostToolUse",
  tool_response,
});
const fetched = (length: number): JsonObject =>
  end("WebFetch", { url: "https://docs.example.org" }, { result: page(length) });

const CASES: Record<string, () => JsonObject> = {
  "a shell command": () => start("Bash", { command: ordinaryCommand(), description: source(300) }),
  "its result of 1 KB": () => end("Bash", { command: ordinaryCommand() }, { stdout: source(1024) }),
  "an Edit of 1 KB": () => start("Edit", { file_path: "src/a.ts", new_string: source(1024) }),
  "a Read's result of 20 KB": () => end("Read", { file_path: "src/a.ts" }, { file: { content: source(20_000) } }),
};

const bytesOf = (payload: JsonObject): Buffer => Buffer.from(JSON.stringify(payload));

/** An event that names no tool is redacted, digested and stored. It is not parsed, judged, matched to a call or looked at. */
function withoutTool({ tool_name: name, ...payload }: JsonObject): JsonObject {
  return { ...payload, name, hook_event_name: "Unjudged" };
}

/** Prepares events as the daemon does, and returns what does the gate's part for each. */
type Judging = (payload: JsonObject) => () => void;

async function gateBeside(home: BenchHome): Promise<Judging> {
  const settings = settingsOf({ config: parseConfig("", ""), fingerprintKey: randomBytes(32), home: home.paths.home });
  const store = await Database.open(home.paths.store, "read");
  const gate = new Gate({ settings }, await Approvals.read(store).finally(() => store.close()));
  const session = { id: SESSION, memory: new Memory() };
  let sequence = 0;
  return (payload) => {
    const events = claudeCode.adapt(payload).map((event) => ({ event, redacted: redact(event, settings) }));
    return () => {
      for (const { event, redacted } of events)
        gate.judge(classify(event, redacted, settings, {}), session, ++sequence);
    };
  };
}

async function timeJudging(home: BenchHome, judging: Judging, name: string, payload: () => JsonObject): Promise<void> {
  const sender = (payloads: JsonObject[]): ((round: number) => unknown) => {
    const events = payloads.map(bytesOf);
    return (round) => home.hook(events[round] ?? Buffer.alloc(0));
  };
  const payloads = Array.from({ length: ROUNDS }, payload);
  const judgings = payloads.map(judging);
  const { hook, bare, gate } = await withPauses(ROUNDS, {
    hook: sender(payloads),
    bare: sender(payloads.map(withoutTool)),
    gate: (round) => judgings[round]?.(),
  });
  const share = (gate.median / (hook.median - gate.median)) * 100;
  report(`Judging adds to ${name}`, share, "%", { atMost: 10 }, `${figure(gate.median)} of ${describeTiming(hook)}`);
  report("  With parsing and all else that a tool's event gets", (hook.median / bare.median - 1) * 100, "%");
}

/** The gate can't be switched off, so its work is timed here, as cold as a fresh daemon's, between real hook calls. */
export default async function policySuite(bench: Bench): Promise<void> {
  const home = await bench.home().start();
  const [judging, firstPage] = [await gateBeside(home), fetched(20_000)];
  await home.hook(bytesOf(firstPage));
  judging(firstPage)();
  for (const [name, payload] of Object.entries(CASES)) await timeJudging(home, judging, name, payload);
}
