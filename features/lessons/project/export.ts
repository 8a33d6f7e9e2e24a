// Keeps the lessons that measured as helpful in a file that every session reads.
import { existsSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { lock } from "proper-lockfile";
import { readBytesIfPresent } from "../../../common/files.ts";
import { updateFile } from "../../../common/replace-file.ts";
import type { LessonOverview } from "../overview.ts";
import { CAUTION, itemOf } from "../wording.ts";
import { withSection } from "./section.ts";

const LOCKING = { realpath: false, retries: { retries: 300, factor: 1, minTimeout: 50 } };

/** One that was exported stays, since its measurement stopped where it was helpful. */
export function isExportable({ state, worth }: LessonOverview): boolean {
  return state === "exported" || (state === "active" && worth.finding === "helpful");
}

/** No count and no date, so that the same lessons give the same bytes. */
function linesOf(lessons: LessonOverview[]): string[] {
  return lessons.length === 0 ? [] : ["## Verified lessons", "", CAUTION, "", ...lessons.map(itemOf)];
}

/** Returns whether the file changed. `beforeWriting` runs once the file is known to be sound. */
export async function exportTo(
  path: string,
  lessons: LessonOverview[],
  beforeWriting: () => Promise<unknown>,
): Promise<boolean> {
  const release = await lock(existsSync(path) ? realpathSync(path) : path, LOCKING);
  try {
    const read = (): Buffer => readBytesIfPresent(path) ?? Buffer.alloc(0);
    withSection(read(), [], path);
    await beforeWriting();
    const old = read();
    const content = withSection(old, linesOf(lessons), path);
    if (content.equals(old)) return false;
    // A new file in its place would leave its other names behind.
    if ((statSync(path, { throwIfNoEntry: false })?.nlink ?? 1) > 1) writeFileSync(path, content, { flush: true });
    else await updateFile(path, content, 0o644);
    return true;
  } finally {
    await release();
  }
}
