import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { readIfPresent } from "../../common/files.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { type Checkpoint, parseCheckpoint } from "../../receipt/checkpoint.ts";
import type { Anchor } from "../../receipt/verifier.ts";

const SUFFIX = ".checkpoint";

function folderOfChain(folder: string, origin: string): string {
  return join(folder, basename(origin));
}

/** The root is in the name, so that a chain which was rolled back never overwrites the evidence of that. */
export function anchorPath(folder: string, { origin, size, root }: Checkpoint): string {
  return join(folderOfChain(folder, origin), `${String(size).padStart(12, "0")}-${root.slice(0, 12)}${SUFFIX}`);
}

export function parseAnchor(text: string, path: string): Anchor {
  const checkpoint = parseCheckpoint(text);
  if (!checkpoint) throw new InputError(`${path} is not a signed checkpoint, as \`receipts checkpoint\` prints one.`);
  return { name: `the checkpoint in ${path}`, checkpoint };
}

/** The daemon may have replaced it with a later one since the folder was listed. */
function readAnchor(path: string): Anchor | undefined {
  const text = readIfPresent(path);
  return text === undefined ? undefined : parseAnchor(text, path);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw new InputError(`The checkpoint folder ${folder} can't be read (${codeOf(error)}).`);
  }
}

/** Every checkpoint of one chain, largest first. After a rollback, only an older one shows that the chain has forked. */
export function anchorsIn(folder: string, origin: string): { anchors: Anchor[]; otherChains: number } {
  const own = folderOfChain(folder, origin);
  const names = namesIn(own).filter((name) => name.endsWith(SUFFIX));
  const otherChains = namesIn(folder).filter((name) => /^[0-9a-f-]{36}$/.test(name) && name !== basename(own)).length;
  const anchors = names
    .sort()
    .reverse()
    .flatMap((name) => readAnchor(join(own, name)) ?? []);
  return { anchors, otherChains };
}
