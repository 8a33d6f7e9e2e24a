// `node fill.js HOME RECEIPTS DAYS`: the real daemon, fed ordinary sessions from inside so that they can lie in the past.
import { randomInt, randomUUID } from "node:crypto";
import { FEATURES } from "../cli/features.ts";
import { SerialQueue } from "../common/serial-queue.ts";
import { runDaemon } from "../daemon/daemon.ts";
import type { Daemon } from "../daemon/feature.ts";
import { prepare } from "../daemon/pipeline.ts";
import { pathsOf } from "../emitter-sdk/paths.ts";
import type { JsonObject } from "../receipt/json.ts";
import { CONTENTS, hookPayload, newCallId, ordinaryCommand, pick } from "./inputs.ts";

const [home = "", receipts = "0", days = "0"] = process.argv.slice(2);
const total = Number(receipts);
const spanMs = Number(days) * 86_400_000;
const end = Date.now();

function someCall(): JsonObject {
  const file_path = `/home/dev/project/src/module-${randomInt(400)}.ts`;
  const bash = (command: string): JsonObject => ({
    tool_name: "Bash",
    tool_input: { command, description: "Check the work" },
  });
  if (randomInt(40) === 0) {
    return pick([
      bash(pick(["git push origin topic", "git push origin main", "curl -s https://api.example.com/v1/status"])),
      {
        tool_name: "WebFetch",
        tool_input: { url: `https://docs${randomInt(20)}.example.org/guide`, prompt: "Summarise" },
      },
    ]);
  }
  return pick([
    bash(ordinaryCommand()),
    { tool_name: "Read", tool_input: { file_path } },
    { tool_name: "Edit", tool_input: { file_path, old_string: "before", new_string: "after" } },
    { tool_name: "Grep", tool_input: { pattern: `handle${randomInt(900)}`, path: "src" } },
  ]);
}

function* someSession(): Generator<JsonObject> {
  const id = randomUUID();
  yield hookPayload("SessionStart", id, { source: "startup" });
  yield hookPayload("UserPromptSubmit", id, { prompt: "Fix the failing tests." });
  for (let left = randomInt(20, 400); left > 0; left -= 1) {
    const call = { ...someCall(), tool_use_id: newCallId(), model: "claude-opus-5-6" };
    yield hookPayload("PreToolUse", id, call);
    yield randomInt(15) === 0
      ? hookPayload("PostToolUseFailure", id, { ...call, error: `Exit code 1\n${CONTENTS.logs(300)}` })
      : hookPayload("PostToolUse", id, { ...call, tool_response: { stdout: CONTENTS["source code"](200) } });
  }
  yield hookPayload("SessionEnd", id, { reason: "other" });
}

async function fill({ pipeline, preparer, stop }: Daemon): Promise<void> {
  const peer = { gid: 1000, pid: 48_213, platform: process.platform, uid: 1000 };
  let earlier: Promise<unknown> = Promise.resolve();
  for (let done = 0; done < total; ) {
    const queue = new SerialQueue();
    const events = [...someSession()]
      .slice(0, total - done)
      .flatMap((payload) =>
        prepare({ kind: "claude-code", payload: Buffer.from(JSON.stringify(payload)) }, preparer.settings),
      );
    const timeOf = (count: number): string => new Date(end - spanMs * (1 - count / total)).toISOString();
    const session = Promise.all(
      events.map((event) => pipeline.record([{ ...event, time: timeOf(++done) }], { queue, peer })),
    );
    await earlier;
    earlier = session;
  }
  await earlier;
  stop();
}

await runDaemon(pathsOf(home), [...FEATURES, (daemon) => ({ ready: () => fill(daemon) })]);
process.exit();
