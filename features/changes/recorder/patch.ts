// A change in git's unified format, so that `git apply` takes it.
import { isUtf8 } from "node:buffer";
import type { FileVersion } from "../../../receipt/types.ts";
import { alignLines } from "../line-diff.ts";
import { maskedLines } from "./masked-lines.ts";

const CONTEXT_LINES = 3;

export interface Patched {
  path: string;
  from?: string;
  before?: FileVersion;
  after?: FileVersion;
}

/** `path` is a string of bytes. */
function quoted(path: string): string {
  const bytes = Buffer.from(path, "latin1");
  if (isUtf8(bytes) && !/[\x00-\x1f"\\\x7f]/.test(path)) return bytes.toString();
  return `"${path.replace(/[^ !#-[\]-~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;
}

/** Every line of both versions in order, each with its sign. */
function signedLines(before: string[], after: string[]): string[] {
  // The diff of a file that is new or gone has all of it.
  const isPartial = before.length > 0 && after.length > 0;
  const [was, is] = isPartial ? [maskedLines(before), maskedLines(after)] : [before, after];
  const lines: string[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const [at, old] of [...alignLines(before, after), before.length].entries()) {
    if (old < 0) continue;
    while (oldAt < old) lines.push(`-${was[oldAt++]}`);
    while (newAt < at) lines.push(`+${is[newAt++]}`);
    if (at < after.length) lines.push(` ${is[at] === after[at] ? was[old] : is[at]}`);
    [oldAt, newAt] = [old + 1, at + 1];
  }
  return lines;
}

function hunksOf(lines: string[]): string {
  const spans: [number, number][] = [];
  for (const [at, line] of lines.entries()) {
    if (line.startsWith(" ")) continue;
    const last = spans.at(-1);
    if (last && at - CONTEXT_LINES <= last[1]) last[1] = at + CONTEXT_LINES + 1;
    else spans.push([Math.max(at - CONTEXT_LINES, 0), at + CONTEXT_LINES + 1]);
  }
  let [text, oldLine, newLine, done] = ["", 0, 0, 0];
  const range = (first: number, count: number): string =>
    count === 1 ? `${first + 1}` : `${first + Math.sign(count)},${count}`;
  for (const [start, end] of spans) {
    const hunk = lines.slice(start, end);
    const [removed = 0, added = 0] = ["+", "-"].map((sign) => hunk.filter((line) => !line.startsWith(sign)).length);
    [oldLine, newLine] = [oldLine + start - done, newLine + start - done];
    text += `@@ -${range(oldLine, removed)} +${range(newLine, added)} @@\n`;
    text += hunk.map((line) => (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
    [oldLine, newLine, done] = [oldLine + removed, newLine + added, end];
  }
  return text;
}

export function patchOf({ path, from, before, after }: Patched, oldLines: string[], newLines: string[]): string {
  const [oldName, newName] = [quoted(`a/${from ?? path}`), quoted(`b/${path}`)];
  const ended = (name: string): string => (name.includes(" ") ? `${name}\t` : name);
  const hunks = hunksOf(signedLines(oldLines, newLines));
  const head = [
    `diff --git ${oldName} ${newName}`,
    !before && `new file mode ${after?.mode}`,
    !after && `deleted file mode ${before?.mode}`,
    before && after && before.mode !== after.mode && `old mode ${before.mode}\nnew mode ${after.mode}`,
    from !== undefined && `rename from ${quoted(from)}\nrename to ${quoted(path)}`,
    hunks && `--- ${before ? ended(oldName) : "/dev/null"}\n+++ ${after ? ended(newName) : "/dev/null"}`,
  ];
  return `${head.filter(Boolean).join("\n")}\n${hunks}`;
}
