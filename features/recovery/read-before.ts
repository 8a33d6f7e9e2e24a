// Which transcripts `reconcile` need not read again. A cache only: digests of names, sizes and times, and no content.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { updateFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { entryAt, extentOf } from "../../store/entries.ts";
import { sessionsWithGapsAfter } from "../../store/queries/recovery.ts";
import type { Setup } from "../coverage/index.ts";
import type { SessionFiles } from "./files.ts";
import { READING } from "./limits.ts";

const cacheSchema = z.object({
  /** The chain's size when the reading began. */
  from: z.int(),
  /** Its size when the reading was done, and a digest of that receipt and the setups: a restored store has another. */
  to: z.int(),
  basis: z.string(),
  sessions: z.array(z.string()),
});
type Cache = z.infer<typeof cacheSchema>;

const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 22);

function readCache(path: string): Cache | undefined {
  try {
    return cacheSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

export interface ReadBefore {
  /** Whether reading this session could add nothing. */
  has: (session: SessionFiles) => boolean;
  /** Replaces the cache. All that these sessions hold must be durable. */
  save: (settled: SessionFiles[]) => Promise<void>;
}

export async function readBefore(paths: Paths, store: Database, setups: Setup[]): Promise<ReadBefore> {
  const path = join(paths.state, "transcripts.json");
  const basisAt = async (size: number): Promise<string> => digest([(await entryAt(store, size))?.receipt.id, setups]);
  const stored = readCache(path);
  const cache = stored && stored.basis === (await basisAt(stored.to)) ? stored : undefined;
  const { last: from } = await extentOf(store);
  const withNewGaps = await sessionsWithGapsAfter(store, cache?.from ?? 0);
  const unchanged = new Set(cache?.sessions);
  const firstSetup = setups.length > 0 ? Math.min(...setups.map(({ since }) => Date.parse(since))) : 0;
  return {
    has: (session) =>
      !withNewGaps.has(session.name) &&
      (session.files.every(({ changed }) => changed < firstSetup - READING.fileClockMs) ||
        unchanged.has(digest(session))),
    async save(settled) {
      const { last: to } = await extentOf(store);
      const next: Cache = { from, to, basis: await basisAt(to), sessions: settled.map(digest) };
      mkdirSync(paths.state, { recursive: true, mode: 0o700 });
      await updateFile(path, JSON.stringify(next));
    },
  };
}
