// Reads the gap journal. Anyone who can emit can write there, so a note is checked like any other input.
import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { type GapNote, NOTE_SUFFIX } from "../../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";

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
  const id = createHash("sha256")
    .update(basename(path, NOTE_SUFFIX))
    .digest("hex")
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  const time = new Date().toISOString();
  return { id, time, channel: "", session: "", event: "", tool: "", calls: [], cause: "unreadable-note" };
}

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
  } catch {
    return unreadableNote(path);
  }
}
