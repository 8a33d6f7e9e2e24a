import { lstat, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { stampOf } from "../../common/files.ts";
import { logFault } from "../../common/log.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { type GapNote, NOTE_SUFFIX } from "../../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { kindOfMissed } from "../../hosts/index.ts";
import { countGaps, haveAllEnded, recordedAmong } from "../../store/queries/sessions.ts";
import { gapEvent } from "./event.ts";
import { unsignedNotes } from "./journal.ts";
import { readGapNote } from "./notes.ts";

const NOTES_AT_ONCE = 256;
const RETRY_MS = 2000;
/** A draft of this age has no writer any more: a full disk or a kill kept it from becoming a note. */
const ABANDONED_MS = 10_000;

type Parts = Pick<Daemon, "chain" | "paths" | "pipeline" | "preparer" | "store" | "watchdog">;

/**
 * Signs a gap for each note in the journal, and for each event that the daemon could not store. A gap receipt takes
 * its note's id as its action's id, just as the missed event's receipt would have. So one look-up tells both that an
 * event was recorded after all, and that a note was signed before a crash.
 */
export function gaps({ chain, paths, pipeline, preparer, store, watchdog }: Parts): Feature {
  const oneAtATime = new SerialQueue();
  const refused = new Map<string, GapNote>();
  /** The journal as it was when it was last found to hold nothing. */
  let emptyStamp = "";
  let failedAt: number | undefined;
  let isBusy = false;

  /** An ending at second hand only closes calls that have no ending. If all have one, nothing was lost with it. */
  async function wasNeeded(note: GapNote): Promise<boolean> {
    const { session, calls } = note;
    return (
      kindOfMissed(note).onlyIf !== "not-ended" || calls.length === 0 || !(await haveAllEnded(store, session, calls))
    );
  }

  async function sign(notes: GapNote[]): Promise<void> {
    await pipeline.settled();
    const since = Math.min(...notes.map((note) => Date.parse(note.time))) - LIMITS.gapLookBackMs;
    const [ids, sessions] = [notes.map((note) => note.id), notes.map((note) => note.session)];
    const recorded = await recordedAmong(store, ids, since, sessions);
    const due: GapNote[] = [];
    for (const note of notes) {
      if (!recorded.has(note.id) && (await wasNeeded(note))) due.push(note);
      recorded.add(note.id);
    }
    const queue = new SerialQueue();
    await Promise.all(due.map((note) => pipeline.record(gapEvent(note, preparer.settings), { id: note.id, queue })));
  }

  async function isNote(path: string): Promise<boolean> {
    const stats = await lstat(path);
    return (
      !stats.isDirectory() &&
      (path.endsWith(NOTE_SUFFIX) || (path.endsWith(".tmp") && Date.now() - stats.mtimeMs > ABANDONED_MS))
    );
  }

  async function signAll(): Promise<void> {
    watchdog.check();
    await mkdir(paths.gaps, { recursive: true, mode: 0o700 });
    const stamp = stampOf(paths.gaps);
    const files = (await readdir(paths.gaps)).map((name) => join(paths.gaps, name));
    const found: { path?: string; note: GapNote }[] = [...refused.values()].map((note) => ({ note }));
    for (const path of files) {
      // One that can't be read now stays for the next look.
      const note = await isNote(path)
        .then((is) => (is ? readGapNote(path) : undefined))
        .catch(() => undefined);
      if (note) found.push({ path, note });
    }
    found.sort((one, other) => one.note.time.localeCompare(other.note.time));
    for (let start = 0; start < found.length; start += NOTES_AT_ONCE) {
      const some = found.slice(start, start + NOTES_AT_ONCE);
      await sign(some.map(({ note }) => note));
      for (const { path, note } of some)
        if (path === undefined) refused.delete(note.id);
        else await rm(path, { force: true });
    }
    emptyStamp = files.length === 0 ? stamp : "";
  }

  const catchUp = (): Promise<void> =>
    oneAtATime.run(async () => {
      isBusy = true;
      try {
        await signAll();
        failedAt = undefined;
      } catch (error) {
        if (failedAt === undefined) logFault("Signing the gap journal", error);
        failedAt = Date.now();
      }
      isBusy = false;
    });

  watchdog.on("tick", () => {
    const isDue = refused.size > 0 || stampOf(paths.gaps) !== emptyStamp;
    if (isDue && !isBusy && Date.now() - (failedAt ?? 0) > RETRY_MS) void catchUp();
  });
  // A disk that was full takes gaps again once it has taken something else.
  chain.on("commit", () => {
    if (!isBusy && (refused.size > 0 || failedAt !== undefined)) void catchUp();
  });

  return {
    // A backlog must not keep the daemon from listening, and is left to the first tick.
    ready: () => (unsignedNotes(paths) <= NOTES_AT_ONCE ? catchUp() : undefined),
    refused(id, events, time) {
      const { channel = "", sessionId: session = "", name: event = "", tool = "" } = events.at(-1) ?? {};
      if (events.length === 0 || refused.size >= LIMITS.refusedEvents) return;
      const calls = events.flatMap(({ callId }) => callId ?? []);
      refused.set(id, {
        id,
        time: new Date(time).toISOString(),
        channel,
        session,
        event,
        tool,
        calls,
        cause: "storage",
      });
    },
    catchUp,
    status: async () => ({ ...(await countGaps(store)) }),
    drain: catchUp,
  };
}
