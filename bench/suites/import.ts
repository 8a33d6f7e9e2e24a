import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../../receipt/json.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, newCallId, ordinaryCommand } from "../inputs.ts";
import { elapsed, figure, report } from "../measure.ts";

export const SHAPES = [
  { name: "4 KB results, 100 sessions", sessions: 100, calls: 200, resultBytes: 4096 },
  { name: "tiny results, one session", sessions: 1, calls: 60_000, resultBytes: 40 },
  { name: "1 MB results", sessions: 2, calls: 50, resultBytes: 1_000_000 },
];
type Shape = (typeof SHAPES)[number];

/** One call as the client writes it: a line for the model's request, and one that has the result twice. */
function linesOfCall(sessionId: string, time: number, resultBytes: number): string {
  const [id, stdout] = [newCallId(), CONTENTS["source code"](resultBytes)];
  const line = (type: string, after: number, rest: JsonObject): string => {
    const ids = { parentUuid: randomUUID(), uuid: randomUUID(), sessionId, isSidechain: false, userType: "external" };
    const timestamp = new Date(time + after).toISOString();
    return `${JSON.stringify({ ...ids, type, timestamp, cwd: "/home/dev/project", gitBranch: "main", ...rest })}\n`;
  };
  const use = { type: "tool_use", id, name: "Bash", input: { command: ordinaryCommand() } };
  const usage = {
    input_tokens: 4,
    cache_creation_input_tokens: 512,
    cache_read_input_tokens: 40_000,
    output_tokens: 90,
  };
  const result = { type: "tool_result", tool_use_id: id, content: stdout, is_error: false };
  return (
    line("assistant", 0, { message: { id: `msg_${id}`, role: "assistant", model: "a-model", content: [use], usage } }) +
    line("user", 300, { message: { role: "user", content: [result] }, toolUseResult: { stdout, stderr: "" } })
  );
}

/** Returns their size in megabytes. */
export function writeTranscripts({ env }: BenchHome, { sessions, calls, resultBytes }: Shape): number {
  const folder = join(env.HOME ?? "", ".claude", "projects", "-home-dev-project");
  mkdirSync(folder, { recursive: true });
  let [time, bytes] = [Date.now() - sessions * calls * 3000, 0];
  for (let session = 0; session < sessions; session += 1) {
    const id = randomUUID();
    for (let call = 0; call < calls; call += 1, time += 2000) {
      const lines = linesOfCall(id, time, resultBytes);
      appendFileSync(join(folder, `${id}.jsonl`), lines);
      bytes += Buffer.byteLength(lines);
    }
  }
  return bytes / 1e6;
}

async function measure(bench: Bench, shape: Shape): Promise<void> {
  const home = await bench.home().start();
  const megabytes = writeTranscripts(home, shape);
  const rate = async (command: string): Promise<number> =>
    (megabytes * 1000) / (await elapsed(() => home.cli(command)));
  const first = await rate("import");
  const callRate = (first / megabytes) * shape.sessions * shape.calls;
  report(`${shape.name}: first import`, first, "MB/s", {}, `${figure(megabytes)} MB, ${figure(callRate)} calls/s`);
  report(`${shape.name}: import, nothing new`, await rate("import"), "MB/s", { atLeast: 50 });
  report(`${shape.name}: its peak memory`, home.peakMegabytes("import"), "MB");
  report(`${shape.name}: reconcile, no cache`, await rate("reconcile"), "MB/s", { atLeast: 50 });
  report(`${shape.name}: reconcile again`, await elapsed(() => home.cli("reconcile", "--quiet")), "ms");
  await home.stop();
  rmSync(join(home.env.HOME ?? "", ".claude"), { recursive: true });
}

/** Whole processes, start-up included. */
export default async function importSuite(bench: Bench): Promise<void> {
  for (const shape of SHAPES) await measure(bench, bench.large ? { ...shape, calls: shape.calls * 10 } : shape);
}
