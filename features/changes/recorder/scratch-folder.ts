import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf } from "../../../emitter-sdk/errors.ts";

const PREFIX = `receipts-recorder-${process.getuid?.()}-`;

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // It is another user's, under our name.
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** A folder that goes with this process. It never holds a file's content. Those of killed recorders are removed too. */
export function makeScratchFolder(): string {
  const parent = realpathSync(tmpdir());
  const left = readdirSync(parent).filter((name) => name.startsWith(PREFIX));
  for (const name of left) if (hasEnded(Number.parseInt(name.slice(PREFIX.length), 10))) remove(join(parent, name));
  const folder = mkdtempSync(join(parent, `${PREFIX}${process.pid}-`));
  process.on("exit", () => remove(folder));
  return folder;
}
