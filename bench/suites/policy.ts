import { randomBytes, randomUUID } from "node:crypto";
import { parseConfig } from "../../daemon/config/parse.ts";
import { classify } from "../../daemon/gate/classify.ts";
import { noteOf } from "../../daemon/gate/remember.ts";
import { judge } from "../../daemon/policy/judge.ts";
import { Memory } from "../../daemon/policy/memory.ts";
import { type Redacted, redact } from "../../daemon/prepare/redact.ts";
import { settingsOf } from "../../daemon/prepare/settings.ts";
import { claudeCode } from "../../hosts/claude-code/adapter.ts";
import type { Event } from "../../hosts/model.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, hookEvent, hookPayload, newCallId, ordinaryCommand } from "../inputs.ts";
import { describeTiming, figure, interleave, report } from "../measure.ts";
import { warmUp } from "../warm-up.ts";

const SESSION = randomUUID();
const settings = settingsOf({
  config: parseConfig("", "defaults"),
  fingerprintKey: randomBytes(32),
  home: "/receipts",
});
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

const redactedEvents = (payload: JsonObject): [Event, Redacted][] =>
  claudeCode.adapt(payload).map((event) => [event, redact(event, settings)]);

/** All that the gate does for an event, in microseconds, in a session that has read pages. */
async function costOf(payload: () => JsonObject, rounds: number, batch: number): Promise<number> {
  const memory = new Memory();
  let sequence = 0;
  const step = ([event, redacted]: [Event, Redacted]): void => {
    const { classification } = classify(event, redacted, settings, {});
    if (!classification) throw new Error("The gate passed over an event.");
    if (event.role === "start") judge(classification.inspection, memory, settings.config.policy);
    memory.add(++sequence, noteOf(classification, event.role === "end", memory, settings));
  };
  for (let count = 0; count < 20; count += 1) redactedEvents(fetched(20_000)).forEach(step);
  const events = Array.from({ length: batch }, () => redactedEvents(payload())).flat();
  const { gate } = await interleave(rounds, { gate: () => events.forEach(step) });
  return (gate.median * 1000) / batch;
}

const CASES: [name: string, payload: () => JsonObject, batch: number][] = [
  ["a shell command", () => start("Bash", { command: ordinaryCommand() }), 100],
  ["its 1 KB result", () => end("Bash", { command: ordinaryCommand() }, { stdout: source(1024) }), 100],
  ["a Read", () => start("Read", { file_path: `src/${newCallId()}.ts` }), 100],
  ["an Edit of 1 KB", () => start("Edit", { file_path: "src/a.ts", new_string: source(1024) }), 20],
  ["a page of 1 KB", () => fetched(1024), 20],
  ["a page of 900 KB", () => fetched(900 * 1024), 1],
];

export default async function policySuite(bench: Bench): Promise<void> {
  for (const [name, payload, batch] of CASES)
    report(`The gate's work on ${name}`, await costOf(payload, batch > 1 ? 100 : 10, batch), "µs");

  // The gate can't be switched off. The baseline is the same payload as an event that names no tool,
  // which is redacted, digested and stored, and not judged.
  const home = await bench.home().start();
  for (let count = 0; count < 20; count += 1) await home.hook(Buffer.from(JSON.stringify(fetched(20_000))));
  await timeJudging(home, "Judging adds, in a daemon's first 300 calls", 300);
  await warmUp(home, SESSION);
  await timeJudging(home, "Judging adds to a 1 KB hook call", 1200, 10);
}

async function timeJudging(home: BenchHome, name: string, rounds: number, atMost?: number): Promise<void> {
  const calls = Array.from({ length: rounds * 2 }, () => hookEvent("PreToolUse", SESSION, 1024));
  const unjudged = calls.map((call) =>
    Buffer.from(call.toString().replace('"PreToolUse"', '"Unjudged"').replace('"tool_name"', '"name"')),
  );
  const send = (events: Buffer[]) => (round: number) => home.hook(events[round] ?? Buffer.alloc(0));
  const { judged, baseline } = await interleave(rounds, { judged: send(calls), baseline: send(unjudged) });
  const detail = `${describeTiming(judged)} against ${figure(baseline.median)} ms`;
  report(name, (judged.median / baseline.median - 1) * 100, "%", { atMost }, detail);
}
