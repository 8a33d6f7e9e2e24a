import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Library } from "../../daemon/lessons/library.ts";
import type { Replies } from "../../daemon/lessons/protocol.ts";
import { wordsOf } from "../../daemon/lessons/words.ts";
import { Database } from "../../daemon/store/database.ts";
import { Connection } from "../../emitter-sdk/connection.ts";
import type { Bench } from "../harness.ts";
import { describeTiming, elapsed, figure, interleave, report } from "../measure.ts";

const LESSONS = 10_000;
const LESSONS_IN_SESSION = 20;
const VOCABULARY = 3000;
const ROOT = "/home/dev/project";

let seed = 1;

function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** Words by Zipf's law, so that the commonest are in more than half of the lessons. */
function promptOf(words: number): string {
  return Array.from({ length: words }, () => `word${Math.floor(VOCABULARY ** random())}x`).join(" ");
}

/** Each lesson is earned as a real one is, all in one project. Returns their prompts. */
async function teach(connection: Connection, project: string): Promise<string[]> {
  const common = { project, root: ROOT, readOnly: { tools: [], commands: [] } };
  const prompts = Array.from({ length: LESSONS }, () => promptOf(4 + 20 * random()));
  let session = "";
  for (const [at, prompt] of prompts.entries()) {
    if (at % LESSONS_IN_SESSION === 0) {
      session = randomUUID();
      await connection.call("lessons-session", { ...common, session, holdout: 0 });
    }
    const send = (event: object): Promise<Buffer> =>
      connection.request("claude-code", JSON.stringify({ session_id: session, cwd: ROOT, ...event }));
    const call = (id: string, command: string): object => ({
      tool_name: "Bash",
      tool_use_id: `${id}${at}`,
      tool_input: { command },
    });
    await send({ hook_event_name: "UserPromptSubmit", prompt });
    await Promise.all([
      send({
        hook_event_name: "PostToolUseFailure",
        ...call("a", `make biuld part${at}`),
        error: `No rule to make biuld part${at}`,
      }),
      send({ hook_event_name: "PostToolUse", ...call("b", `make build part${at}`) }),
    ]);
    const { ticket } = await connection.call<Replies["lessons-waiting"]>("lessons-waiting", { ...common, session });
    const outcome = { verifier: ["true"], guarded: [], result: "passed", durationMs: 1, output: "" };
    const { learned } = await connection.call<Replies["lessons-verification"]>("lessons-verification", {
      ...common,
      ...outcome,
      ticket,
    });
    if (learned !== 1) throw new Error(`Run ${at} taught ${learned} lessons.`);
  }
  return prompts;
}

export default async function lessonsSuite(bench: Bench): Promise<void> {
  const home = await bench.home().start();
  const project = randomUUID();
  const connection = await Connection.open(home.paths.emitSocket);
  const prompts = await teach(connection, project);
  const known = (round: number): string => prompts[(round * 37) % LESSONS] ?? "";

  const store = await Database.open(home.paths.store, "read");
  const source = { store, chain: { tip: { chainId: "bench" }, durableSize: Number.MAX_SAFE_INTEGER } };
  const library = new Library(source, join(bench.folder(), "lessons.db"));
  report(
    `Building the index of ${figure(LESSONS)} lessons from the chain`,
    await elapsed(() => library.closed()),
    "ms",
  );
  const searches = await interleave(300, {
    async "a prompt that matches"(round) {
      if ((await library.withWords(project, wordsOf(known(round)))).length === 0)
        throw new Error("A lesson was not found.");
    },
    "a new prompt of 12 words": () => library.withWords(project, wordsOf(promptOf(12))),
    "a new prompt of 200 words": () => library.withWords(project, wordsOf(promptOf(200))),
  });
  for (const [name, timing] of Object.entries(searches)) {
    report(`Search, ${name}`, timing.median, "ms", { atMost: 5 }, describeTiming(timing));
  }
  await library.close();
  await store.close();

  await connection.call("lessons-session", { project, root: ROOT, session: "on", holdout: 0 });
  const prompting =
    (session: string) =>
    (round: number): void =>
      home.hook(
        Buffer.from(JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: session, prompt: known(round) })),
      );
  const { on, off } = await interleave(100, { on: prompting("on"), off: prompting("off") });
  report(
    "The hook on a prompt that matches",
    on.median,
    "ms",
    {},
    `${describeTiming(off)} in a session without lessons`,
  );
  report("lessons stats --all", await elapsed(() => home.cli("lessons", "stats", "--all")), "ms");
  await connection.close();
}
