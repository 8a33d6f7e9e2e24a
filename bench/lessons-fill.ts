// `node lessons-fill.js HOME PROJECT LESSONS`: the real daemon, made to sign lessons from inside, all in one project.

import { FEATURES } from "../cli/features.ts";
import { runDaemon } from "../daemon/daemon.ts";
import type { Daemon } from "../daemon/feature.ts";
import { pathsOf } from "../emitter-sdk/paths.ts";
import { LessonsContext } from "../features/lessons/daemon/context.ts";
import { wordsOf } from "../features/lessons/daemon/words.ts";
import { promptOfLesson } from "./lessons-prompts.ts";

const [home = "", project = "", lessons = "0"] = process.argv.slice(2);

async function fill(daemon: Daemon): Promise<void> {
  const context = new LessonsContext(daemon);
  const signing = Array.from({ length: Number(lessons) }, (_, at) => {
    const failure = {
      command: `make biuld part${at}`,
      correction: `make build part${at}`,
      signature: `error${at}`,
      steps: [],
    };
    const derived = { words: wordsOf(promptOfLesson(at)), failure, files: [] };
    return context.sign("lesson", { project, run: 1, cites: [1] }, { derived });
  });
  await Promise.all(signing);
  daemon.stop();
}

await runDaemon(pathsOf(home), [...FEATURES, (daemon) => ({ ready: () => fill(daemon) })]);
process.exit();
