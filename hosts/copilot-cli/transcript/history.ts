// Where Copilot CLI keeps its transcripts: `session-state/SESSION/events.jsonl`, subagents' work included.
import { basename, dirname, join } from "node:path";
import type { History } from "../../transcript/history.ts";
import { copilotFolder } from "../folder.ts";
import { SessionEvents } from "./events.ts";

/** Older versions wrote `SESSION.jsonl`. */
const sessionOf = (path: string): string => path.replace(/(?:\/events)?\.jsonl$/, "");

export const history: History = {
  places: (hookFiles) =>
    [copilotFolder(), ...hookFiles.map((path) => dirname(dirname(path)))].map((folder) =>
      join(folder, "session-state"),
    ),
  isTranscript: (path) => /\/session-state\/[^/]+(?:\/events)?\.jsonl$/.test(path),
  beginning: /^[^\n]{0,200}"type": ?"session\.start"/,
  sessionOf,
  reader(path) {
    const events = new SessionEvents(basename(sessionOf(path)));
    return (row) => events.stepsIn(row);
  },
};
