import { closeSync, openSync, readSync, statSync } from "node:fs";

/** How much of the end is searched: first a little, which is nearly always enough. */
const TAIL_BYTES = [32 * 1024, 4 * 1024 * 1024];

function tailOf(path: string, size: number, bytes: number): string {
  const tail = Buffer.alloc(Math.min(size, bytes));
  const file = openSync(path, "r");
  const read = readSync(file, tail, 0, tail.length, size - tail.length);
  closeSync(file);
  return tail.subarray(0, read).toString();
}

/** The last whole line near the end of a file that has `text`. Empty if there is none, or the file can't be read. */
export function lastLineWith(path: string, text: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return "";
    for (const bytes of TAIL_BYTES) {
      const tail = tailOf(path, stats.size, bytes);
      const at = tail.lastIndexOf(text);
      const start = tail.slice(0, Math.max(at, 0)).lastIndexOf("\n") + 1;
      const end = tail.indexOf("\n", start);
      const isAll = bytes >= stats.size;
      if (at >= 0 && (start > 0 || isAll)) return end < 0 ? "" : tail.slice(start, end);
      if (isAll) break;
    }
    return "";
  } catch {
    return "";
  }
}

const WAIT_MS = 500;
const PAUSE_MS = 10;

/** Looks until there is a line, and gives "" if that takes too long. The hook can't import the usual polling loop. */
export async function onceWritten(look: () => string | undefined): Promise<string> {
  for (let waited = 0; waited < WAIT_MS; waited += PAUSE_MS) {
    const line = look();
    if (line !== undefined) return line;
    await new Promise<void>((resolve) => {
      setTimeout(() => resolve(), PAUSE_MS);
    });
  }
  return "";
}
