// Where Gemini CLI keeps its transcripts: `tmp/PROJECT/chats/session-TIME-START.jsonl`, where START is the first eight
// characters of the session's id, and subagents' in `chats/ID/`. Older versions wrote one `.json` value.
import { dirname, join } from "node:path";
import { readIfPresent } from "../../../common/files.ts";
import { objectsIn } from "../../arguments.ts";
import type { History } from "../../transcript/history.ts";
import { geminiFolder } from "../folder.ts";
import { Chat } from "./chat.ts";

const PLACE = /^(.*)\/chats\/(?:session-[^/]*-(\w{8})|(\w{8})[^/]*\/[^/]+)\.jsonl?$/;

export const history: History = {
  places: (hookFiles) => [geminiFolder(), ...hookFiles.map(dirname)].map((folder) => join(folder, "tmp")),
  isTranscript: (path) => PLACE.test(path),
  beginning: /^\s*\{\s*"sessionId":\s*"[^"]*",\s*"projectHash"/,
  sessionOf: (path) => path.replace(PLACE, "$1/chats/$2$3"),
  rowsOfDocument: ({ messages, ...head }) => [head, ...objectsIn(messages)],
  reader(path) {
    const [, project] = PLACE.exec(path) ?? [];
    const cwd = project && readIfPresent(join(project, ".project_root"))?.trim();
    const chat = new Chat(path, cwd || undefined);
    return (row) => chat.stepsIn(row);
  },
};
