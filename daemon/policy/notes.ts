// What an event adds to its session's memory.
import type { Classification, FileChange } from "./classification.ts";
import { hitsOf, type Knowledge } from "./judge.ts";
import type { FileNote, Note } from "./memory.ts";

function noteOn(change: FileChange, hasHappened: boolean, knowledge: Knowledge): FileNote {
  const { memory } = knowledge;
  const { file, how, phrases, findings } = change;
  const before = memory.file(file);
  // Until a write is known to have happened, the file may still hold what it did.
  const origins = how === "part" || !hasHappened ? [file, ...change.origins] : change.origins;
  const earlier = origins.flatMap((keys) => memory.file(keys) ?? []);
  const rules = [
    ...earlier.flatMap((note) => Object.entries(note.rules ?? {})),
    ...findings.flatMap((finding) => hitsOf(finding, phrases, knowledge)),
  ];
  const source = memory.sourceOf(phrases) ?? memory.sourceOf(origins.flat());
  const holds = change.holds ?? earlier.find((note) => note.holds)?.holds;
  const isCreated = how === "new" || (how === "whole" && hasHappened) || (how !== "move" && before?.created);
  return {
    ...(source && { source }),
    ...(rules.length > 0 && { rules: Object.fromEntries(rules) }),
    ...(holds && { holds }),
    ...(isCreated && { created: true }),
  };
}

/** Most edits are the agent's own words, in a file of which nothing is known. */
function tellsNothing({ file, how, phrases, findings, origins, holds }: FileChange, { memory }: Knowledge): boolean {
  if (how !== "part" || findings.length > 0 || origins.length > 0 || holds) return false;
  return memory.file(file) === undefined && memory.sourceOf(phrases) === undefined;
}

/** Only what is news. */
function notesOnFiles(writes: FileChange[], hasHappened: boolean, knowledge: Knowledge): Note["files"] {
  if (writes.every((change) => tellsNothing(change, knowledge))) return undefined;
  const { memory } = knowledge;
  const notes = new Map(writes.map((change) => [change.file[0] ?? "", noteOn(change, hasHappened, knowledge)]));
  // What was moved into a folder is not the session's work, and so neither is the folder.
  for (const folder of writes.flatMap(({ how, file }) => (how === "move" ? file.slice(1) : []))) {
    const { created, ...rest } = notes.get(folder) ?? memory.file([folder]) ?? {};
    if (created) notes.set(folder, rest);
  }
  const news = [...notes].filter(([file, note]) => JSON.stringify(note) !== JSON.stringify(memory.file([file]) ?? {}));
  return news.length > 0 ? Object.fromEntries(news) : undefined;
}

/** `hasHappened` says that the event's call is known to have succeeded. */
export function noteOf(
  { summary, note, shownFiles }: Classification,
  hasHappened: boolean,
  knowledge: Knowledge,
): Note {
  const { memory } = knowledge;
  const isDownload = shownFiles?.some((file) => memory.file(file)?.holds === "download");
  return {
    seen: isDownload ? memory.newAmong("seen", note.printed ?? note.read) : note.seen,
    printed: isDownload ? undefined : memory.newAmong("printed", note.printed),
    read: isDownload ? undefined : memory.newAmong("read", note.read),
    ordered: note.ordered,
    partial: note.partial,
    // An empty one still ends the turn in which orders were read.
    typed: note.typed === "" && memory.ordersSource === undefined ? undefined : note.typed,
    files: summary && notesOnFiles(summary.writes, hasHappened, knowledge),
  };
}
