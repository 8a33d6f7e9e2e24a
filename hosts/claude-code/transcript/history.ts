// Where Claude Code keeps its transcripts: `projects/PROJECT/SESSION.jsonl`, and `SESSION/subagents/` beside it.
import { dirname, join } from "node:path";
import type { History } from "../../transcript/history.ts";
import { claudeFolder } from "../folder.ts";
import { processesIn } from "./processes.ts";
import { stepsIn } from "./rows.ts";

const SUFFIX = /\.jsonl$/i;

function sessionOf(path: string): string {
  return /^(.*)\/subagents\/(?:.*\/)?agent-[^/]*$/.exec(path)?.[1] ?? path.replace(SUFFIX, "");
}

export const history: History = {
  places: (hookFiles) => [claudeFolder(), ...hookFiles.map(dirname)].map((folder) => join(folder, "projects")),
  isTranscript: (path) => SUFFIX.test(path),
  sessionOf,
  relativesOf: (path) => (SUFFIX.test(path) ? [join(path.replace(SUFFIX, ""), "subagents")] : []),
  processes: (place) => processesIn(join(dirname(place), "sessions")),
  reader: () => stepsIn,
};
