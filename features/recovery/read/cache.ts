// Which transcripts `reconcile` need not read again. A cache only: digests of names, sizes and times, and no content.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { updateFile } from "../../../common/replace-file.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import type { Database } from "../../../store/database.ts";
import { entryAt, extentOf } from "../../../store/entries.ts";
import { sessionsWithGapsAfter } from "../../../store/queries/recovery.ts";
import type { Setup } from "../../coverage/index.ts";
import { READING } from "../limits.ts";
import type { SessionFiles } from "./files.ts";

const agentSchema = z.object({
  /** The chain's size when the reading began. */
  from: z.int(),
  /** Its size when the reading was done, and a digest of that receipt and the setups: a restored store has another. */
  to: z.int(),
  basis: z.string(),
  /** By the digest of a session's files: those of the session ids in them. */
  sessions: z.record(z.string(), z.array(z.string())),
});
const cacheSchema = z.record(z.string(), agentSchema);

const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 22);

function readCache(path: string): z.infer<typeof cacheSchema> {
  try {
    return cacheSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return {};
  }
}

export interface ReadBefore {
  /** Whether reading this session could add nothing. If so, it stays in the cache. */
  has: (session: SessionFiles) => boolean;
  /** For a session that was read, and in which nothing was held back. */
  add: (session: SessionFiles, ids: string[]) => void;
  /** All that those sessions hold must be durable. */
  save: () => Promise<void>;
}

export async function readBefore(paths: Paths, store: Database, agent: string, setups: Setup[]): Promise<ReadBefore> {
  const path = join(paths.state, "transcripts.json");
  const basisAt = async (size: number): Promise<string> => digest([(await entryAt(store, size))?.receipt.id, setups]);
  const stored = readCache(path)[agent];
  const cache = stored && stored.basis === (await basisAt(stored.to)) ? stored : undefined;
  const { last: from } = await extentOf(store);
  const withNewGaps = new Set((await sessionsWithGapsAfter(store, cache?.from ?? 0)).map(digest));
  const firstSetup = setups.length > 0 ? Math.min(...setups.map(({ since }) => Date.parse(since))) : 0;
  const sessions: Record<string, string[]> = {};
  return {
    has({ name, files }) {
      const ids = cache?.sessions[digest(files)];
      if ([digest(name), ...(ids ?? [])].some((id) => withNewGaps.has(id))) return false;
      if (ids) sessions[digest(files)] = ids;
      return ids !== undefined || files.every(({ changed }) => changed < firstSetup - READING.fileClockMs);
    },
    add({ files }, ids) {
      sessions[digest(files)] = ids.map(digest);
    },
    async save() {
      const { last: to } = await extentOf(store);
      const own = { from, to, basis: await basisAt(to), sessions };
      mkdirSync(paths.state, { recursive: true, mode: 0o700 });
      await updateFile(path, JSON.stringify({ ...readCache(path), [agent]: own }));
    },
  };
}
