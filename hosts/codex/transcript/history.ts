// Where Codex keeps its transcripts: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`. A subagent has one of its own.
import { dirname, join } from "node:path";
import type { History } from "../../transcript/history.ts";
import { codexFolder } from "../folder.ts";
import { Rollout } from "./rollout.ts";

const FOLDERS = ["sessions", "archived_sessions"];

export const history: History = {
  places: (hookFiles) =>
    [codexFolder(), ...hookFiles.map(dirname)].flatMap((folder) => FOLDERS.map((name) => join(folder, name))),
  isTranscript: (path) => path.endsWith(".jsonl"),
  beginning: /^[^\n]{0,200}"type": ?"session_meta"/,
  reader() {
    const rollout = new Rollout();
    return (row) => rollout.stepsIn(row);
  },
};
