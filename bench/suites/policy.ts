import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../receipt/json.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, hookPayload, newCallId, ordinaryCommand } from "../inputs.ts";
import { describeTiming, figure, report, withPauses } from "../measure.ts";

const SESSION = randomUUID();
const ROUNDS = 150;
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

/** The gate can't be switched off. An event that names no tool is redacted, digested and stored, and not judged. */
function unjudged({ tool_name: name, ...payload }: JsonObject): JsonObject {
  return { ...payload, name, hook_event_name: "Unjudged" };
}

async function timeJudging(home: BenchHome, name: string, payload: () => JsonObject): Promise<void> {
  const sender = (payloads: JsonObject[]) => {
    const events = payloads.map(bytesOf);
    return (round: number) => home.hook(events[round] ?? Buffer.alloc(0));
  };
  const payloads = Array.from({ length: ROUNDS }, payload);
  const { judged, baseline } = await withPauses(ROUNDS, {
    judged: sender(payloads),
    baseline: sender(payloads.map(unjudged)),
  });
  const detail = `${describeTiming(judged)} against ${figure(baseline.median)} ms`;
  report(`Judging adds to ${name}`, (judged.median / baseline.median - 1) * 100, "%", { atMost: 10 }, detail);
}

export default async function policySuite(bench: Bench): Promise<void> {
  const home = await bench.home().start();
  await home.hook(bytesOf(fetched(20_000)));
  for (const [name, payload] of Object.entries(CASES)) await timeJudging(home, name, payload);
}
