import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { readNamedFile } from "../../common/files.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { type Checkpoint, parseCheckpoint } from "../../receipt/checkpoint.ts";
import { hasWholeSignature } from "../../receipt/signed-note.ts";
import { MAX_NOTE_LENGTH } from "../../receipt/statement.ts";
import { counted } from "../../receipt/text.ts";
import type { NamedCheckpoint } from "../../receipt/verifier.ts";

const SUFFIX = ".checkpoint";

function folderOfChain(folder: string, origin: string): string {
  return join(folder, basename(origin));
}

/** The root is in the name, so that a chain which was rolled back never overwrites the evidence of that. */
export function checkpointPath(folder: string, { origin, size, root }: Checkpoint): string {
  return join(folderOfChain(folder, origin), `${String(size).padStart(12, "0")}-${root.slice(0, 12)}${SUFFIX}`);
}

function named(text: string, path: string): NamedCheckpoint | undefined {
  const checkpoint = parseCheckpoint(text);
  return checkpoint && hasWholeSignature(checkpoint.note)
    ? { name: `the checkpoint in ${path}`, checkpoint }
    : undefined;
}

/** For a file that the user named. */
export function readCheckpoint(path: string): NamedCheckpoint {
  const saved = named(readNamedFile(path), path);
  if (!saved) throw new InputError(`${path} is not a signed checkpoint, as \`receipts checkpoint\` prints one.`);
  return saved;
}

/** For a file that the daemon wrote. It may have been replaced by a later one since its folder was listed. */
export function checkpointIn(path: string): NamedCheckpoint | "absent" | "damaged" {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_NOTE_LENGTH) return "damaged";
    return named(readFileSync(path, "utf8"), path) ?? "damaged";
  } catch (error) {
    return codeOf(error) === "ENOENT" ? "absent" : "damaged";
  }
}

/**
 * Every checkpoint of one chain, largest first. After a rollback, only an older one shows that the chain has forked.
 * A damaged file is a note and no failure: it says nothing of the chain, and whoever damaged it could have deleted it.
 */
export function checkpointsIn(folder: string, origin: string): { saved: NamedCheckpoint[]; notes: string[] } {
  const notes: string[] = [];
  const namesIn = (path: string): string[] => {
    try {
      return readdirSync(path).sort().reverse();
    } catch (error) {
      if (codeOf(error) !== "ENOENT") notes.push(`The checkpoint folder ${path} can't be read (${codeOf(error)}).`);
      return [];
    }
  };
  const own = folderOfChain(folder, origin);
  const saved: NamedCheckpoint[] = [];
  const damaged: string[] = [];
  for (const name of namesIn(own).filter((name) => name.endsWith(SUFFIX) && !name.startsWith("."))) {
    const found = checkpointIn(join(own, name));
    if (found === "damaged") damaged.push(name);
    else if (found !== "absent") saved.push(found);
  }
  if (damaged.length > 0) {
    notes.push(`Passed over ${counted(damaged.length, "damaged file")} in ${own}. The latest is ${damaged[0]}.`);
  }
  if (saved.length === 0) notes.push(`${folder} has no checkpoint of this chain.`);
  const otherChains = namesIn(folder).filter((name) => /^[0-9a-f-]{36}$/.test(name) && name !== basename(own)).length;
  if (otherChains > 0)
    notes.push(`${folder} also has checkpoints of ${counted(otherChains, "other chain")}. Expected?`);
  return { saved, notes };
}
