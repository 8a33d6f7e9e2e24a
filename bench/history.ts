// A seeded history of a person's and two agents' edits, with git's rewrites in between, whose truth is known.
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readIfPresent } from "../common/files.ts";
import { type Corpus, editFiles, PERSON, type TrueFile } from "./history-edits.ts";
import { Random } from "./random.ts";
import { type RunningHome, ScriptedAgent } from "./scripted-agent.ts";

const REWRITES = ["amend", "squash", "rename", "rebase", "cherry-pick"] as const;
/** A person is not quicker than the clock that stamps files. */
const PAUSE_MS = 25;
const IDENTITY = {
  GIT_AUTHOR_NAME: "Dev",
  GIT_AUTHOR_EMAIL: "dev@example.com",
  GIT_COMMITTER_NAME: "Dev",
  GIT_COMMITTER_EMAIL: "dev@example.com",
};

const textOf = ({ lines }: TrueFile): string => lines.map(({ text }) => `${text}\n`).join("");

export class History {
  readonly files: TrueFile[] = [];
  /** How often each rewrite has been made. */
  readonly rewrites = new Map<string, number>();
  readonly root: string;
  readonly #home: RunningHome;
  readonly #random: Random;
  readonly #corpus: Corpus;
  /** Those of the branch `base`, by the file that each has become. */
  #base = new Map<TrueFile, TrueFile>();
  #agent: ScriptedAgent | undefined;

  constructor(home: RunningHome, root: string, seed: number, corpus: Corpus) {
    [this.#home, this.root, this.#random, this.#corpus] = [home, root, new Random(seed), corpus];
  }

  async play(sessions: number): Promise<void> {
    const random = this.#random;
    for (let at = 2 + random.below(4); at > 0; at -= 1) {
      const lines = this.#corpus(random, 20 + random.below(200)).map((text) => ({ text, author: PERSON }));
      this.files.push({ path: `src/old-${at}.txt`, lines });
    }
    this.#save();
    this.#sh("git init -q -b work && git add -A && git commit -qm First");
    this.#markBase();
    for (let at = 0; at < sessions; at += 1) {
      await this.#playSession(at % 2 === 0 ? "claude-code" : "codex");
      while (random.chance(0.6)) await this.#editByHand();
      await this.#git("git add -A && git commit -qm Work --allow-empty");
      while (random.chance(0.6)) await this.#rewrite();
    }
  }

  async #playSession(name: string): Promise<void> {
    const random = this.#random;
    const agent = (this.#agent = await ScriptedAgent.start(this.#home, this.root, name));
    for (let turns = 1 + random.below(3); turns > 0; turns -= 1) {
      await agent.send("UserPromptSubmit", { prompt: "Go on" });
      for (let calls = 1 + random.below(4); calls > 0; calls -= 1)
        await this.#editByCall(agent, name, random.chance(0.15));
      if (random.chance(0.4)) await this.#rewrite();
      await agent.send("Stop");
      if (random.chance(0.5)) await this.#editByHand();
    }
    await agent.end();
    this.#agent = undefined;
  }

  /** Only a call that names its files can be told from a person who has just edited them. */
  async #editByCall(agent: ScriptedAgent, name: string, isAfterPerson: boolean): Promise<void> {
    if (isAfterPerson) await this.#editByHand();
    const id = randomUUID();
    editFiles(this.files, id, this.#random, this.#corpus);
    const paths = this.#unsaved().map(({ path }) => path);
    const byTool = name === "claude-code" && paths.length === 1 && this.#random.chance(0.6);
    const command = isAfterPerson || this.#random.chance(0.5) ? `sed -i -f edits ${paths.join(" ")}` : "./generate";
    await agent.call(
      byTool ? "Edit" : "Bash",
      byTool ? { file_path: join(this.root, paths[0] ?? "") } : { command },
      () => this.#save(),
      id,
    );
  }

  async #editByHand(): Promise<void> {
    // The model is thinking, so the last call's look is done.
    await this.#agent?.send("Stop");
    editFiles(this.files, PERSON, this.#random, this.#corpus);
    this.#save();
    await sleep(PAUSE_MS);
  }

  async #rewrite(): Promise<void> {
    const random = this.#random;
    const kind = random.pick(REWRITES);
    await this.#git(
      `git add -A && git commit -q --allow-empty ${kind === "amend" && this.#isAhead() ? "--amend" : ""} -m Work`,
    );
    if (kind === "squash") await this.#git("git reset -q --soft base && git commit -qm Squashed --allow-empty");
    if (kind === "rename") {
      const file = random.pick(this.files);
      const from = file.path;
      file.path = `${random.pick(["src", "lib"])}/moved-${random.below(1e6)}.txt`;
      await this.#git(`mkdir -p src lib && git mv ${from} ${file.path} && git commit -qm Move`);
    }
    const isDone = kind === "rebase" || kind === "cherry-pick" ? await this.#moveOntoUpstream(kind) : true;
    if (isDone) this.rewrites.set(kind, (this.rewrites.get(kind) ?? 0) + 1);
    if (random.chance(0.3)) this.#markBase();
  }

  /** Someone else has added lines to `base`. False, and nothing has changed, where those conflict with the work. */
  async #moveOntoUpstream(how: "rebase" | "cherry-pick"): Promise<boolean> {
    const [file, base] = this.#random.pick([...this.#base]);
    const at = 1 + this.#random.below(base.lines.length);
    const anchor = base.lines[at - 1];
    const place = file.lines.findIndex((line) => line === anchor) + 1;
    if (place === 0) return false;
    const added = this.#corpus(this.#random, 1 + this.#random.below(8)).map((text) => ({ text, author: PERSON }));
    const upstream = this.#sh(`git show base:${base.path}`)
      .split("\n")
      .toSpliced(at, 0, ...added.map(({ text }) => text));
    const blob = this.#sh("git hash-object -w --stdin", upstream.join("\n")).trim();
    const tree = `export GIT_INDEX_FILE=.git/upstream; git read-tree base; git update-index --cacheinfo 100644,${blob},${base.path}; git write-tree`;
    const [commit, tip] = this.#sh(`git commit-tree -p base -m Upstream $(${tree}); git rev-parse HEAD`).split("\n");
    const picking = `git reset -q --hard ${commit} && git cherry-pick --keep-redundant-commits base..${tip}`;
    await this.#git(
      how === "rebase"
        ? `git rebase -q ${commit} || git rebase --abort`
        : `${picking} || git cherry-pick --abort || true`,
    );
    file.lines.splice(place, 0, ...added);
    if (this.#unsaved().length === 0) {
      base.lines.splice(at, 0, ...added);
      this.#sh(`git branch -f base ${commit}`);
      return true;
    }
    file.lines.splice(place, added.length);
    await this.#git(`git reset -q --hard ${tip}`);
    return false;
  }

  /** During a session, it is as often the agent that runs git as the person. */
  async #git(command: string): Promise<void> {
    const run = (): unknown =>
      spawnSync("sh", ["-c", command], { cwd: this.root, env: { ...this.#home.env, ...IDENTITY } });
    if (this.#agent && this.#random.chance(0.5)) {
      await this.#agent.call("Bash", { command }, run);
      return;
    }
    await this.#agent?.send("Stop");
    run();
    await sleep(PAUSE_MS);
    await this.#agent?.send("UserPromptSubmit", { prompt: "I have used git" });
  }

  #isAhead(): boolean {
    return this.#sh("git rev-list base..HEAD") !== "";
  }

  #markBase(): void {
    this.#sh("git branch -f base");
    this.#base = new Map(this.files.map((file) => [file, { path: file.path, lines: [...file.lines] }]));
  }

  #unsaved(): TrueFile[] {
    return this.files.filter((file) => readIfPresent(join(this.root, file.path)) !== textOf(file));
  }

  #save(): void {
    for (const file of this.#unsaved()) {
      mkdirSync(dirname(join(this.root, file.path)), { recursive: true });
      writeFileSync(join(this.root, file.path), textOf(file));
    }
  }

  #sh(command: string, input?: string): string {
    return execFileSync("sh", ["-c", command], {
      cwd: this.root,
      env: { ...this.#home.env, ...IDENTITY },
      input,
    }).toString();
  }
}
