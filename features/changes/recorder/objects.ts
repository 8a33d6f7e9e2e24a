// Reads from the project's objects, and works out the ids of trees without storing any.
import type { FileVersion } from "../../../receipt/types.ts";
import { objectId } from "./files.ts";
import type { PrivateGit } from "./private-git.ts";

const FOLDER = "40000";

/** By id. An object that the project does not have is left out. */
export async function sizesOf(git: PrivateGit, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const output = await git.run(["cat-file", "--batch-check"], { input: `${ids.join("\n")}\n` });
  return new Map(
    Array.from(output.toString().matchAll(/^(\w+) \w+ (\d+)$/gm), ([, id = "", size]) => [id, Number(size)]),
  );
}

/** By the name that was given. */
export async function readObjects(git: PrivateGit, names: string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (names.length === 0) return objects;
  const output = await git.run(["cat-file", "--batch"], { input: `${names.join("\n")}\n` });
  let at = 0;
  for (const name of names) {
    const start = output.indexOf("\n", at) + 1;
    const size = output.toString("latin1", at, start - 1).split(" ")[2];
    if (size !== undefined) objects.set(name, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
}

/** By name, where that of a folder ends in a slash, which is also how git sorts them. */
type Entries = Map<string, Required<FileVersion>>;

interface Folder {
  /** The object that it is in `HEAD`, if any. */
  object?: string;
  entries: Entries;
  files: Map<string, Required<FileVersion> | undefined>;
  folders: Map<string, Folder>;
}

const newFolder = (): Folder => ({ entries: new Map(), files: new Map(), folders: new Map() });

export class Trees {
  readonly #git: PrivateGit;
  /** Those that the last tree was made from. The next mostly needs the same. */
  #read = new Map<string, Buffer>();

  constructor(git: PrivateGit) {
    this.#git = git;
  }

  /** The tree of `commit` with these files in place of its own. `undefined` where the project lacks a part of it. */
  async idOf(
    commit: string | undefined,
    files: Iterable<[string, Required<FileVersion> | undefined]>,
  ): Promise<string | undefined> {
    const top: Folder = { ...newFolder(), object: commit && `${commit}^{tree}` };
    for (const [path, version] of files) {
      const names = path.split("/");
      const folder = names.slice(0, -1).reduce((parent, name) => {
        const child = parent.folders.get(`${name}/`) ?? newFolder();
        parent.folders.set(`${name}/`, child);
        return child;
      }, top);
      folder.files.set(names.at(-1) ?? "", version);
    }
    return (await this.#fill(top)) ? (this.#hash(top) ?? objectId(this.#git, "tree", Buffer.alloc(0))) : undefined;
  }

  /** Reads the entries that each folder has in `HEAD`, a level at a time. */
  async #fill(top: Folder): Promise<boolean> {
    const read = new Map<string, Buffer>();
    for (let level = [top]; level.length > 0; level = level.flatMap(({ folders }) => [...folders.values()])) {
      const unread = level.flatMap(({ object }) => (object === undefined || this.#read.has(object) ? [] : [object]));
      const fetched = await readObjects(this.#git, unread);
      for (const folder of level) {
        if (folder.object === undefined) continue;
        const bytes = this.#read.get(folder.object) ?? fetched.get(folder.object);
        if (!bytes) return false;
        read.set(folder.object, bytes);
        folder.entries = this.#parse(bytes);
        for (const [name, child] of folder.folders) child.object = folder.entries.get(name)?.id;
      }
    }
    this.#read = read;
    return true;
  }

  #parse(bytes: Buffer): Entries {
    const [entries, idBytes]: [Entries, number] = [new Map(), this.#git.hashName === "sha1" ? 20 : 32];
    for (let at = 0; at < bytes.length; ) {
      const [space, end] = [bytes.indexOf(" ", at), bytes.indexOf(0, at)];
      const [mode, name] = [bytes.toString("latin1", at, space), bytes.toString("latin1", space + 1, end)];
      at = end < 0 ? bytes.length : end + 1 + idBytes;
      entries.set(mode.endsWith(FOLDER) ? `${name}/` : name, { mode, id: bytes.toString("hex", end + 1, at) });
    }
    return entries;
  }

  /** Git has no empty folders. */
  #hash({ entries, files, folders }: Folder): string | undefined {
    const put = (name: string, version?: Required<FileVersion>): unknown =>
      version ? entries.set(name, version) : entries.delete(name);
    for (const [name, version] of files) put(name, version);
    for (const [name, folder] of folders) {
      const id = this.#hash(folder);
      put(name, id === undefined ? undefined : { mode: FOLDER, id });
    }
    const parts = [...entries]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .flatMap(([name, { mode, id }]) => [
        Buffer.from(`${mode} ${name.replace(/\/$/, "")}\0`, "latin1"),
        Buffer.from(id, "hex"),
      ]);
    return parts.length === 0 ? undefined : objectId(this.#git, "tree", Buffer.concat(parts));
  }
}
