// The files that differ from HEAD, each with the id that git would give it. Their text is held in memory, and nowhere else.
import { createHash } from "node:crypto";
import { closeSync, constants, createReadStream, openSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileChange, FileVersion } from "../../../receipt/types.ts";
import { CHANGES } from "../limits.ts";
import { asBytes, asInput, asText, itemsOf } from "./git.ts";
import { readHead } from "./head.ts";
import { gitFolderOf, statsOf } from "./locate.ts";
import { isOff, type PrivateGit } from "./private-git.ts";
import { type StatusEntry, SUBMODULE, SYMLINK } from "./status.ts";

export interface DirtyFile {
  inHead?: FileVersion;
  now?: FileVersion;
  stamp: string;
  /** It was read so soon after a write that another could have left the same stamp. */
  isRacy?: boolean;
  text?: Buffer;
  noDiff?: FileChange["no_diff"];
}

const ATTRIBUTES = ["filter", "ident", "working-tree-encoding"];
const LFS_VERSION = "version https://git-lfs.github.com/spec/v1\n";
const FILES_PER_TURN = 128;
/** The file may have become a link or a pipe since it was listed. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const fullPath = (root: string, path: string): Buffer => Buffer.from(`${asBytes(root)}/${path}`, "latin1");
export const stampOfFile = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";

export function objectId(git: PrivateGit, type: "blob" | "tree", bytes: Buffer): string {
  return createHash(git.hashName).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
}

function readBytes(file: Buffer): Buffer {
  const descriptor = openSync(file, READ_FLAGS);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** What Git LFS would store in the file's place. */
async function lfsPointer(file: Buffer, { size }: Stats): Promise<Buffer> {
  const small = size < 1024 ? readBytes(file) : undefined;
  if (small && (size === 0 || small.toString().startsWith(LFS_VERSION))) return small;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream("", { fd: openSync(file, READ_FLAGS) })) hash.update(chunk);
  return Buffer.from(`${LFS_VERSION}oid sha256:${hash.digest("hex")}\nsize ${size}\n`);
}

/** By path, the values of those of `ATTRIBUTES` that are set. */
async function attributesOf(git: PrivateGit, paths: string[]): Promise<Map<string, Record<string, string>>> {
  const found = new Map<string, Record<string, string>>();
  if (paths.length === 0) return found;
  const items = itemsOf(await git.run(["check-attr", "-z", "--stdin", ...ATTRIBUTES], { input: asInput(paths) }));
  for (let at = 0; at < items.length; at += 3) {
    const [path = "", name = "", value = ""] = items.slice(at, at + 3);
    if (value !== "unspecified" && value !== "unset") found.set(path, { ...found.get(path), [name]: value });
  }
  return found;
}

/** Has git work out ids, and store nothing. How it converts line ends also depends on the version in the index. */
async function idsFromGit(git: PrivateGit, entries: StatusEntry[]): Promise<Map<string, string>> {
  if (entries.length === 0) return new Map();
  const index = "converting";
  const staged = entries.flatMap(({ path, inIndex }) => (inIndex ? [`${inIndex.mode} ${inIndex.id}\t${path}`] : []));
  git.remove(index);
  await git.run(["update-index", "-z", "--index-info"], { index, input: asInput(staged) });
  const input = asInput(entries.map(({ path }) => path));
  await git.run(["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"], { index, input });
  const items = itemsOf(await git.run(["ls-files", "--stage", "-z"], { index }));
  return new Map(items.map((item) => [item.slice(item.indexOf("\t") + 1), item.split(" ")[1] ?? ""]));
}

function modeOf(git: PrivateGit, stats: Stats, { unstaged }: StatusEntry): string {
  if (unstaged?.mode !== undefined) return unstaged.mode;
  if (stats.isSymbolicLink()) return SYMLINK;
  return (stats.mode & 0o100) !== 0 && !isOff(git.settings.get("core.filemode")) ? "100755" : "100644";
}

type Content = Pick<DirtyFile, "noDiff" | "text"> & { id?: string; needsGit?: boolean };

async function contentOf(
  git: PrivateGit,
  path: string,
  stats: Stats,
  attributes: Record<string, string> = {},
): Promise<Content> {
  const file = fullPath(git.root, path);
  const asStored = (text: Buffer): Content => ({ text, id: objectId(git, "blob", text) });
  if (stats.isDirectory()) return { id: (await readHead(gitFolderOf(join(git.root, asText(path))))).commit };
  if (stats.isSymbolicLink()) return asStored(readlinkSync(file, "buffer"));
  if (stats.size > CHANGES.hashedFileBytes) return { noDiff: "large" };
  const hasLfs = git.settings.has("filter.lfs.clean") || git.settings.has("filter.lfs.process");
  if (attributes.filter === "lfs" && hasLfs) return asStored(await lfsPointer(file, stats));
  if (stats.size > CHANGES.diffedFileBytes) {
    closeSync(openSync(file, READ_FLAGS));
    return { noDiff: "large", needsGit: true };
  }
  const text = readBytes(file);
  // The filter is a program, so it is not run. It may be there to encrypt the file.
  if (attributes.filter !== undefined) return { noDiff: "filtered", needsGit: true };
  return Object.keys(attributes).length > 0 || text.includes("\r\n") ? { text, needsGit: true } : asStored(text);
}

/** The text as git would store it, where that differs only in its line ends. */
function converted(git: PrivateGit, text: Buffer, id: string | undefined): Buffer {
  const unix = Buffer.from(text.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return objectId(git, "blob", unix) === id ? unix : text;
}

/** Reads only what has changed since `known` was read. */
export async function readDirtyFiles(
  git: PrivateGit,
  entries: StatusEntry[],
  known: ReadonlyMap<string, DirtyFile>,
): Promise<Map<string, DirtyFile>> {
  const files = new Map<string, DirtyFile>();
  const unread: [StatusEntry, Stats][] = [];
  for (const entry of entries) {
    const { path, inHead, inIndex, unstaged } = entry;
    const stats = statsOf(fullPath(git.root, path));
    const [stamp, earlier] = [stampOfFile(stats), known.get(path)];
    const isThere =
      stats &&
      unstaged?.mode !== "000000" &&
      (stats.isFile() || stats.isSymbolicLink() || unstaged?.mode === SUBMODULE);
    if (!unstaged) files.set(path, { inHead, now: inIndex, stamp });
    else if (!isThere) files.set(path, { inHead, stamp });
    else if (earlier?.now && earlier.stamp === stamp && !earlier.isRacy && !stats.isDirectory())
      files.set(path, { ...earlier, inHead });
    else unread.push([entry, stats]);
  }

  const attributes = await attributesOf(
    git,
    unread.map(([{ path }]) => path),
  );
  const forGit: StatusEntry[] = [];
  let room = CHANGES.heldTextBytes;
  // Where not all text can be held, the latest is likeliest to be edited again.
  for (const [at, [entry, stats]] of unread.sort(([, one], [, other]) => other.ctimeMs - one.ctimeMs).entries()) {
    if (at % FILES_PER_TURN === FILES_PER_TURN - 1) await nextTurn();
    const isRacy = Date.now() - stats.ctimeMs <= lagOf(stats.ctimeMs);
    const reading = contentOf(git, entry.path, stats, attributes.get(entry.path));
    const { id, text, noDiff, needsGit } = await reading.catch((): Content => ({ noDiff: "unreadable" }));
    room -= text?.length ?? 0;
    const now = { mode: modeOf(git, stats, entry), id };
    files.set(entry.path, {
      inHead: entry.inHead,
      now,
      stamp: stampOfFile(stats),
      isRacy,
      text: room < 0 ? undefined : text,
      noDiff,
    });
    if (needsGit) forGit.push(entry);
  }
  const ids = await idsFromGit(git, forGit);
  for (const { path } of forGit) {
    const file = files.get(path);
    if (file?.now) [file.now.id, file.text] = [ids.get(path), file.text && converted(git, file.text, ids.get(path))];
  }
  return files;
}

/** By how much a file's time may be earlier than its change. Some file systems count in whole seconds, or in twos. */
export function lagOf(time: number): number {
  return time % 1000 === 0 ? 2000 : CHANGES.clockLagMs;
}
