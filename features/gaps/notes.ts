// Reads the gap journal. Anyone who can emit can write there, so a note is checked like any other input.
import { constants } from "node:fs";
import { lstat, open } from "node:fs/promises";
import { parse } from "node:path";
import * as z from "zod";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { GapNote } from "../../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { sha256 } from "../../receipt/primitives.ts";

const name = z
  .string()
  .transform((text) => text.slice(0, LIMITS.nameLength))
  .catch("");

const noteSchema = z.object({
  id: z.guid().lowercase(),
  time: z.iso.datetime(),
  channel: name,
  session: name,
  event: name,
  tool: name,
  calls: z.array(name).catch([]),
  cause: z
    .string()
    .regex(/^[\w-]{1,40}$/)
    .catch("unknown"),
}) satisfies z.ZodType<GapNote>;

/** An unreadable note still shows that an event was missed. Its id comes from its name, so that it is signed once. */
function unreadableNote(path: string): GapNote {
  const name = parse(path).name;
  const derived = sha256(name).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  const id = noteSchema.shape.id.safeParse(name).data ?? derived;
  const time = new Date().toISOString();
  return { id, time, channel: "", session: "", event: "", tool: "", calls: [], cause: "unreadable-note" };
}

/** What says that the file is no note, as against that it can't be read just now. */
const NOT_A_NOTE = new Set([undefined, "ELOOP", "EISDIR", "ENXIO"]);

/** Rejects if the file may be readable later. One that this user may not read is taken for no note once it is old. */
export async function readGapNote(path: string): Promise<GapNote> {
  try {
    const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile() || stats.size > LIMITS.gapNoteBytes) return unreadableNote(path);
      return noteSchema.parse(JSON.parse(await file.readFile("utf8")));
    } finally {
      await file.close();
    }
  } catch (error) {
    const isForeign = codeOf(error) === "EACCES" && Date.now() - (await lstat(path)).ctimeMs > LIMITS.gapLookBackMs;
    if (!NOT_A_NOTE.has(codeOf(error)) && !isForeign) throw error;
    return unreadableNote(path);
  }
}
