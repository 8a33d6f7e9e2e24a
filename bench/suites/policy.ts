import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseConfig } from "../../daemon/config/parse.ts";
import { type Redacted, redact } from "../../daemon/prepare/redact.ts";
import { settingsOf } from "../../daemon/prepare/settings.ts";
import { claudeCode } from "../../hosts/claude-code/adapter.ts";
import type { Event } from "../../hosts/model.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, hookEvent, hookPayload, newCallId, ordinaryCommand } from "../inputs.ts";
import { describeTiming, figure, interleave, report } from "../measure.ts";
import { SimulatedSession } from "../simulated-session.ts";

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
  const session = new SimulatedSession(settings, "/home/dev/project");
  const step = ([event, redacted]: [Event, Redacted]): void => void session.judge(event, redacted);
  for (let count = 0; count < 20; count += 1) redactedEvents(fetched(20_000)).forEach(step);
  const events = Array.from({ length: batch }, () => redactedEvents(payload())).flat();
  const { gate } = await interleave(rounds, { gate: () => events.forEach(step) });
  return (gate.median * 1000) / batch;
}

const CASES: [name: string, payload: () => JsonObject, batch: number][] = [
  ["a shell command", () => start("Bash", { command: ordinaryCommand() }), 100],
  ["its 1 KB result", () => end("Bash", { command: ordinaryCommand() }, { stdout: source(1024) }), 100],
  ["a Read", () => start("Read", { file_path: `src/${newCallId()}.ts` }), 100],
  ["its result of 20 KB", () => end("Read", { file_path: "src/a.ts" }, { file: { content: source(20_000) } }), 10],
  [
    "a prompt",
    () => hookPayload("UserPromptSubmit", SESSION, { prompt: `Fix the cache, and then run ${ordinaryCommand()}` }),
    20,
  ],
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
  await home.hook(Buffer.from(JSON.stringify(fetched(20_000))));
  const command = (): Buffer => hookEvent("PreToolUse", SESSION, 1024);
  const output = (bytes: number) => (): Buffer => hookEvent("PostToolUse", SESSION, bytes);
  await timeJudging(home, "Judging adds, on a fresh daemon with pauses", command, 150, PAUSE_MS, 10);
  await timeJudging(home, "The same, to a result of 1 KB", output(1024), 100, PAUSE_MS, 10);
  await timeJudging(home, "The same, to a result of 30 KB", output(30_000), 100, PAUSE_MS, 10);
}

/** An agent's calls are at least this far apart, and the processor's caches go cold meanwhile. */
const PAUSE_MS = 50;

async function timeJudging(
  home: BenchHome,
  name: string,
  event: () => Buffer,
  rounds: number,
  pauseMs: number,
  atMost: number,
): Promise<void> {
  const calls = Array.from({ length: rounds * 2 }, event);
  const unjudged = calls.map((call) =>
    Buffer.from(
      call
        .toString()
        .replace(/"P\w+ToolUse"/, '"Unjudged"')
        .replace('"tool_name"', '"name"'),
    ),
  );
  const send = (events: Buffer[]) => async (round: number) => {
    if (pauseMs > 0) await sleep(pauseMs);
    return home.hook(events[round] ?? Buffer.alloc(0));
  };
  const { judged, baseline } = await interleave(rounds, { judged: send(calls), baseline: send(unjudged) });
  const detail = `${describeTiming(judged)} against ${figure(baseline.median)} ms`;
  report(name, (judged.median / baseline.median - 1) * 100, "%", { atMost }, detail);
}
