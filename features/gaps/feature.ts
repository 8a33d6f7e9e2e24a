import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { logFault } from "../../common/log.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { Throttle } from "../../common/throttle.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import type { Settings } from "../../daemon/prepare/settings.ts";
import { type GapNote, NOTE_SUFFIX } from "../../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Event } from "../../hosts/model.ts";
import { countGaps, haveAllEnded, recordedAmong } from "../../store/queries/sessions.ts";
import { readGapNote } from "./notes.ts";

const NOTES_AT_ONCE = 256;

/** One receipt for one missed event, in that event's session. It has no `correlation_id`, since it is no outcome. */
export function gapEvent(note: Omit<GapNote, "id">, settings: Settings): Event {
  const name = (text: string): string | undefined => (text.trim() ? settings.name(text) : undefined);
  const missed = {
    call_ids: note.calls.flatMap((call) => name(call) ?? []),
    cause: name(note.cause) ?? "unknown",
    channel: name(note.channel) ?? "unknown",
    event: name(note.event),
    tool_name: name(note.tool),
  };
  return ownEvent("gap", { status: "failure", sessionId: name(note.session), time: note.time, facts: { missed } });
}

/**
 * A gap receipt takes its note's id as its action's id, just as the missed event's receipt would have.
 * So one look-up tells both that an event was recorded after all, and that a note was signed before a crash.
 */
export function gaps({ chain, paths, pipeline, preparer, store }: Daemon): Feature {
  let watcher: FSWatcher | undefined;
  let hasFailed = false;

  /** A batch only closes calls that have no ending. If all have one, nothing was lost with it. */
  async function wasNeeded({ event, session, calls }: GapNote): Promise<boolean> {
    return event !== "PostToolBatch" || calls.length === 0 || !(await haveAllEnded(store, session, calls));
  }

  async function sign(notes: GapNote[]): Promise<void> {
    const since = Math.min(...notes.map((note) => Date.parse(note.time))) - LIMITS.gapLookBackMs;
    const ids = notes.map((note) => note.id);
    const recorded = await recordedAmong(store, ids, since);
    const due: GapNote[] = [];
    for (const note of notes) {
      if (!recorded.has(note.id) && (await wasNeeded(note))) due.push(note);
      recorded.add(note.id);
    }
    const queue = new SerialQueue();
    const { settings } = preparer;
    await Promise.all(due.map((note) => pipeline.record(gapEvent(note, settings), { id: note.id, queue })));
  }

  async function emptyJournal(): Promise<void> {
    // Watched anew each time, since the folder may have been removed and made again.
    mkdirSync(paths.gaps, { recursive: true, mode: 0o700 });
    watcher?.close();
    watcher = watch(paths.gaps, () => throttle.ask()).on("error", () => throttle.ask());

    const found: { path: string; note: GapNote }[] = [];
    for (const entry of await readdir(paths.gaps, { withFileTypes: true })) {
      const path = join(paths.gaps, entry.name);
      if (entry.name.endsWith(NOTE_SUFFIX) && !entry.isDirectory()) found.push({ path, note: await readGapNote(path) });
    }
    if (found.length > 0) await pipeline.settled();
    found.sort((one, other) => one.note.time.localeCompare(other.note.time));
    for (let start = 0; start < found.length; start += NOTES_AT_ONCE) {
      const some = found.slice(start, start + NOTES_AT_ONCE);
      await sign(some.map(({ note }) => note));
      for (const { path } of some) await rm(path, { force: true });
    }
  }

  const throttle: Throttle = new Throttle(
    async () => {
      try {
        await emptyJournal();
        hasFailed = false;
      } catch (error) {
        if (!hasFailed) logFault("Signing the gap journal", error);
        hasFailed = true;
      }
    },
    () => LIMITS.gapSettleMs,
  );
  const catchUp = (): Promise<void> => {
    throttle.ask();
    return throttle.flush();
  };
  // Notes that found the disk full are signed once something else could be.
  chain.on("commit", () => hasFailed && throttle.ask());

  return {
    ready: catchUp,
    catchUp,
    status: async () => ({ ...(await countGaps(store)) }),
    async drain() {
      await catchUp();
      watcher?.close();
      await throttle.flush();
      watcher?.close();
    },
  };
}
