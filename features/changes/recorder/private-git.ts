// A git folder of our own for the user's working tree. An agent can write the project's config, and git runs the programs
// that a config names. This one reads none, borrows the project's objects, and is never given a file's content to store.
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stampOf } from "../../../common/files.ts";
import { asText, type GitOptions, itemsOf, runGit } from "./git.ts";
import { commonFolderOf, gitFolderOf, statsOf } from "./locate.ts";

/** The settings that decide what a commit of the working tree would hold. None of them names a program. */
const CARRIED_OVER =
  /^core\.(?:autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|trustctime|checkstat|sparsecheckout(?:cone)?|excludesfile|attributesfile)$/;
const ALSO_READ = /^(?:filter\.lfs\.(?:clean|process)|status\.showuntrackedfiles|extensions\.objectformat)$/;

const UNBORN = "ref: refs/heads/unborn";
const LONGEST_ID = 64;
const PARTS = ["HEAD", "config", "refs", "objects/info/alternates", "project", "info"];

async function settingsOf(gitFolder: string): Promise<Map<string, string>> {
  const defaults = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const settings = new Map([
    ["core.excludesfile", join(defaults, "ignore")],
    ["core.attributesfile", join(defaults, "attributes")],
  ]);
  for (const item of itemsOf(await runGit(["config", "--list", "-z"], { env: { GIT_DIR: gitFolder } }))) {
    const [key = "", value = "true"] = asText(item).split("\n");
    if (CARRIED_OVER.test(key) || ALSO_READ.test(key)) settings.set(key, value.replace(/^~(?=\/)/, homedir));
  }
  return settings;
}

export const isOff = (value = ""): boolean => /^(?:false|no|off|0)$/i.test(value);

export class PrivateGit {
  readonly root: string;
  /** The project's own. */
  gitFolder = "";
  settings = new Map<string, string>();
  readonly #folder: string;
  #configStamp = "";
  #layout = "";
  #indexStamp = "";

  constructor(root: string, scratch: string) {
    this.root = root;
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    this.#folder = mkdtempSync(join(scratch, "git-"));
  }

  get hashName(): "sha1" | "sha256" {
    return this.settings.get("extensions.objectformat") === "sha256" ? "sha256" : "sha1";
  }

  /** Brings it up to date with the project's settings. A cleaner of old temporary files may also have been at it. */
  async followSettings(): Promise<void> {
    this.gitFolder = gitFolderOf(this.root);
    const common = commonFolderOf(this.gitFolder);
    const stamp = [
      this.gitFolder,
      stampOf(join(common, "config")),
      stampOf(join(this.gitFolder, "config.worktree")),
    ].join();
    if (stamp !== this.#configStamp) this.settings = await settingsOf(this.gitFolder);
    this.#configStamp = stamp;
    const layout = `${this.hashName} ${common}`;
    if (layout === this.#layout && PARTS.every((name) => statsOf(join(this.#folder, name)))) return;
    this.#layOut(common);
    [this.#layout, this.#indexStamp] = [layout, ""];
  }

  /** The project's index is git's memory of which files are unchanged, and has the ids that its filters gave them. */
  followIndex(head: string | undefined): void {
    // The last look may still be running git here, which an empty HEAD would make fail.
    writeFileSync(join(this.#folder, "HEAD"), (head ?? UNBORN).padEnd(LONGEST_ID + 1, "\n"), { flag: "r+" });
    const [index, copy] = [join(this.gitFolder, "index"), join(this.#folder, "index")];
    const [stamp, stats] = [stampOf(index), statsOf(index)];
    if (stamp === this.#indexStamp && (!stats || statsOf(copy))) return;
    rmSync(copy, { force: true });
    for (const name of readdirSync(this.gitFolder).filter((name) => /^(?:index|sharedindex\.\w+)$/.test(name)))
      if (statsOf(join(this.gitFolder, name))?.isFile())
        copyFileSync(join(this.gitFolder, name), join(this.#folder, name));
    // Git distrusts an entry that is as new as its index, and must go on doing so.
    if (stats) utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs) / 1000);
    this.#indexStamp = stamp;
  }

  /** `index` names another one than the copy of the project's. */
  run(args: string[], { index = "index", ...options }: GitOptions & { index?: string } = {}): Promise<Buffer> {
    const carried = [...this.settings].flatMap(([key, value]) =>
      CARRIED_OVER.test(key) ? ["-c", `${key}=${value}`] : [],
    );
    const folder = this.#folder;
    const env = {
      GIT_DIR: folder,
      GIT_WORK_TREE: this.root,
      GIT_INDEX_FILE: join(folder, index),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_GLOBAL: "/dev/null",
      HOME: folder,
      XDG_CONFIG_HOME: folder,
    };
    return runGit([...carried, ...args], { ...options, env, cwd: this.root });
  }

  remove(name = ""): void {
    rmSync(join(this.#folder, name), { recursive: true, force: true });
  }

  #layOut(common: string): void {
    const at = (name: string): string => join(this.#folder, name);
    this.remove();
    for (const name of ["refs", "objects/info"]) mkdirSync(at(name), { recursive: true, mode: 0o700 });
    const format =
      this.hashName === "sha256" ? "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n" : "";
    writeFileSync(at("config"), `[core]\nsplitIndex = false\nsafecrlf = false\n${format}`);
    writeFileSync(at("HEAD"), UNBORN);
    writeFileSync(at("objects/info/alternates"), "../project\n");
    symlinkSync(join(common, "objects"), at("project"));
    symlinkSync(join(common, "info"), at("info"));
  }
}
