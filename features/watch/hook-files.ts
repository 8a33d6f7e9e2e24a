import { readFileSync, statSync } from "node:fs";
import { stampOf } from "../../common/files.ts";
import { openSettings } from "../../common/settings/open.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Agent, DecisiveFile } from "../../hosts/agent.ts";
import { DEFAULT_AGENT } from "../../hosts/agents.ts";
import { canonical } from "../../receipt/canonical.ts";
import { digestOf } from "../../receipt/digest.ts";
import { activeSetups, allSetups } from "../coverage/index.ts";
import { type Alert, alertOf, WATCHING } from "./alert.ts";

interface Watched extends DecisiveFile {
  stamp: string;
  /** What matters in the file's content. */
  essence: string;
  /** The stamp at the last look. A file is read only once that holds still, so never half written. */
  latest: string;
}

/** An absent file counts as empty. */
function essenceOf({ path, members }: DecisiveFile): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > WATCHING.fileBytes)) return "unreadable";
    if (!members) return digestOf(stats ? readFileSync(path) : "");
    const file = openSettings(path);
    return canonical(JSON.parse(JSON.stringify(members.map((member) => file.get(member.split("."))))));
  } catch {
    return "unreadable";
  }
}

/** Notices changes to the hook's binary and to the agents' hooks, and hooks that can't run, also while no agent runs. */
export class HookFilesWatch {
  readonly #paths: Paths;
  readonly #agents: Agent[];
  readonly #files = new Map<string, Watched>();
  /** What keeps hooks from running, and has had its alert. */
  #obstacles = new Set<string>();
  #hasChanged = true;

  constructor(paths: Paths, agents: Agent[]) {
    this.#paths = paths;
    this.#agents = agents;
    this.#add({ path: paths.hook });
    this.#addSetUp();
  }

  /** Watches a settings file of this agent from now on. False if it is watched already. */
  addSettings(agent: Agent, path: string): boolean {
    const usual = agent.decisiveFiles(null).find((file) => file.path === agent.hookPath(null));
    return this.#add({ ...usual, path });
  }

  *look(): Generator<Alert> {
    for (const watched of this.#files.values()) {
      const [file, stamp, before] = [watched.path, stampOf(watched.path), watched.latest];
      watched.latest = stamp;
      if (stamp === watched.stamp || stamp !== before) continue;
      const [essence, old] = [essenceOf(watched), watched.essence];
      Object.assign(watched, { stamp, essence });
      this.#hasChanged = true;
      if (essence !== old) yield alertOf("hooks-changed", `The hooks changed: ${file}`, { file });
    }
    this.#addSetUp();
    if (this.#hasChanged) yield* this.#newObstacles();
  }

  *#newObstacles(): Generator<Alert> {
    const known = this.#obstacles;
    const found = activeSetups(this.#paths).flatMap(({ agent: id, project }) => {
      return this.#agents.find((agent) => agent.id === id)?.obstacles(project) ?? [];
    });
    [this.#obstacles, this.#hasChanged] = [new Set(found.map(({ message }) => message)), false];
    for (const message of this.#obstacles) if (!known.has(message)) yield alertOf("hooks-off", message);
  }

  #addSetUp(): void {
    const setups = allSetups(this.#paths);
    for (const agent of this.#agents) {
      const own = setups.filter((setup) => setup.agent === agent.id);
      if (own.length === 0 && agent.id !== DEFAULT_AGENT.id) continue;
      for (const project of new Set([null, ...own.map((setup) => setup.project)])) {
        for (const file of agent.decisiveFiles(project)) this.#add(file);
      }
      for (const { settings } of own) this.addSettings(agent, settings);
    }
  }

  #add({ path, members }: DecisiveFile): boolean {
    // Two agents may read one file, each for members of its own.
    const known = this.#files.get(path);
    if (known && (!known.members || members?.every((member) => known.members?.includes(member)))) return false;
    const file = { path, members: members && [...(known?.members ?? []), ...members] };
    const stamp = stampOf(path);
    this.#files.set(path, { ...file, stamp, latest: stamp, essence: essenceOf(file) });
    this.#hasChanged = true;
    return true;
  }
}
