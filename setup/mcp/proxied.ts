// Which files have servers behind the proxy. They need the daemon even when no hook does any more.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { sha256 } from "../../receipt/primitives.ts";

const folderOf = (paths: Paths): string => join(paths.state, "proxied");

export function noteProxied(paths: Paths, file: string, isProxied: boolean): void {
  const note = join(folderOf(paths), sha256(file));
  if (!isProxied) return rmSync(note, { force: true });
  mkdirSync(folderOf(paths), { recursive: true, mode: 0o700 });
  writeFileSync(note, `${file}\n`);
}

export function proxiedFiles(paths: Paths): string[] {
  const notes = existsSync(folderOf(paths)) ? readdirSync(folderOf(paths)) : [];
  return notes
    .map((note) => readFileSync(join(folderOf(paths), note), "utf8").slice(0, -1))
    .filter((file) => existsSync(file));
}
