import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { canonical } from "../../receipt/canonical.ts";
import { digestOf } from "../../receipt/digest.ts";
import { isObject } from "../../receipt/json.ts";
import { readSetups } from "../coverage/index.ts";
import { clientFolders } from "../recovery/files.ts";
import { type Alert, alertOf, WATCHING } from "./alert.ts";

/** The settings that decide which hooks run. The client rewrites the others, such as permissions, all day. */
const DECISIVE = ["hooks", "disableAllHooks", "allowManagedHooksOnly", "allowedHttpHookUrls", "httpHookAllowedEnvVars"];

function hooksIn(content: Buffer): string {
  const settings: unknown = JSON.parse(content.toString().trim() || "{}");
  return isObject(settings) ? canonical(DECISIVE.map((key) => settings[key] ?? null)) : "unreadable";
}

const programIn = (content: Buffer): string => digestOf(content.toString("base64"));

interface Watched {
  /** What matters in the file's content. An absent file is empty. */
  essenceIn: (content: Buffer) => string;
  stamp: string;
  essence: string;
  /** The stamp at the last look. A file is read only once that holds still, so never half written. */
  latest: string;
}

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch (error) {
    return codeOf(error) ?? "unreadable";
  }
}

function essenceOf(path: string, essenceIn: Watched["essenceIn"]): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > WATCHING.fileBytes)) return "unreadable";
    return essenceIn(stats ? readFileSync(path) : Buffer.alloc(0));
  } catch {
    return "unreadable";
  }
}

/** Notices changes to the hook's binary and to the hooks in settings files, also while no agent runs. */
export class HookFilesWatch {
  readonly #paths: Paths;
  readonly #files = new Map<string, Watched>();

  constructor(paths: Paths) {
    this.#paths = paths;
    this.#add(paths.hook, programIn);
    this.#addSetUp();
  }

  /** Watches a settings file from now on. False if it is watched already. */
  addSettings(path: string): boolean {
    return this.#add(path, hooksIn);
  }

  *look(): Generator<Alert> {
    for (const [file, watched] of this.#files) {
      const [stamp, before] = [stampOf(file), watched.latest];
      watched.latest = stamp;
      if (stamp === watched.stamp || stamp !== before) continue;
      const [essence, old] = [essenceOf(file, watched.essenceIn), watched.essence];
      Object.assign(watched, { stamp, essence });
      if (essence !== old) yield alertOf("hooks-changed", `The hooks changed: ${file}`, { file });
    }
    this.#addSetUp();
  }

  #addSetUp(): void {
    const setups = readSetups(this.#paths);
    for (const folder of clientFolders(setups)) this.addSettings(join(folder, "settings.json"));
    for (const { project, settings } of setups) {
      this.addSettings(settings);
      if (project !== null) this.addSettings(join(project, ".claude", "settings.json"));
    }
  }

  #add(path: string, essenceIn: Watched["essenceIn"]): boolean {
    if (this.#files.has(path)) return false;
    const stamp = stampOf(path);
    this.#files.set(path, { essenceIn, stamp, latest: stamp, essence: essenceOf(path, essenceIn) });
    return true;
  }
}
