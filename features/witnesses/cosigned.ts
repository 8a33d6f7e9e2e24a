// The latest checkpoint that each witness has cosigned, in a file of its own, as `verify --checkpoint` takes it.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../common/files.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import type { NamedCheckpoint } from "../../receipt/verifier.ts";
import type { WitnessKey } from "../../receipt/witnesses.ts";

const cosignedFolder = (paths: Paths): string => join(paths.home, "witnesses");

export function cosignedPath(paths: Paths, { name, id }: WitnessKey): string {
  return join(cosignedFolder(paths), `${name.replace(/[^\w.-]/g, "_").slice(0, 100)}-${id}.checkpoint`);
}

export function cosignedCheckpoints(paths: Paths): (NamedCheckpoint & { text: string })[] {
  const folder = cosignedFolder(paths);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".checkpoint")) : [];
  return names.flatMap((name) => {
    const text = readIfPresent(join(folder, name)) ?? "";
    const checkpoint = parseCheckpoint(text);
    return checkpoint ? [{ name: `the cosigned checkpoint ${name}`, checkpoint, text }] : [];
  });
}
