import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { builtFile } from "../../common/package.ts";
import { LessonFinder } from "../../features/lessons/daemon/finder.ts";
import { wordsOf } from "../../features/lessons/daemon/words.ts";
import { ask } from "../../features/lessons/project/ask.ts";
import { Database } from "../../store/database.ts";
import { type Bench, run } from "../harness.ts";
import { promptOf, promptOfLesson } from "../lessons-prompts.ts";
import { describeTiming, elapsed, figure, interleave, report } from "../measure.ts";

const LESSONS = 10_000;

const known = (round: number): number => (round * 37) % LESSONS;

async function found(search: Promise<unknown[]>): Promise<void> {
  if ((await search).length === 0) throw new Error("A lesson was not found.");
}

/** From the prompt's text to the lessons as the chain has them. */
async function searching(storePath: string, indexPath: string, project: string): Promise<void> {
  const store = await Database.open(storePath, "read");
  const finder = new LessonFinder({ store, chain: { tip: { chainId: "bench" }, durableSize: LESSONS } }, indexPath);
  report(`Indexing ${figure(LESSONS)} lessons from the chain`, await elapsed(() => finder.closed()), "ms");
  const first = await elapsed(() => found(finder.withWords(project, wordsOf(promptOfLesson(10)))));
  report("The first search, with nothing in memory", first, "ms");
  const searches = await interleave(300, {
    "a prompt that matches": (round) => found(finder.withWords(project, wordsOf(promptOfLesson(known(round))))),
    "a new prompt of 12 words": (round) => finder.withWords(project, wordsOf(promptOf(`short ${round}`, 12))),
    "a new prompt of 200 words": (round) => finder.withWords(project, wordsOf(promptOf(`long ${round}`, 200))),
    "an error": (round) => found(finder.withSignature(project, `error${known(round)}`)),
  });
  for (const [name, timing] of Object.entries(searches)) {
    report(`Search among them, ${name}`, timing.median, "ms", { atMost: 5 }, describeTiming(timing));
  }
  await finder.close();
  await store.close();
}

export default async function lessonsSuite(bench: Bench): Promise<void> {
  const [home, project] = [bench.home(), randomUUID()];
  run([process.execPath, builtFile("bench/lessons-fill.js"), home.paths.home, project, `${LESSONS}`]);
  await searching(home.paths.store, join(bench.folder(), "lessons.db"), project);

  await home.start();
  await ask(home.paths, "lessons-session", { project, root: "/home/dev/project", session: "on", holdout: 0 });
  const prompt = (session: string, round: number): Promise<unknown> =>
    home.hook(
      Buffer.from(
        JSON.stringify({
          hook_event_name: "UserPromptSubmit",
          session_id: session,
          prompt: promptOfLesson(known(round)),
        }),
      ),
    );
  const { on, off } = await interleave(100, {
    on: (round) => prompt("on", round),
    off: (round) => prompt("off", round),
  });
  report("The hook on a prompt that matches", on.median, "ms", {}, `${describeTiming(off)} with lessons off`);
  report("lessons stats", await elapsed(() => home.cli("lessons", "stats", "--all")), "ms");
}
