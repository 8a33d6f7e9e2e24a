// What the user's own processes keep of a project's folder, outside it: the trust in it, and its sessions' baselines.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readIfPresent } from "../../../common/files.ts";
import { updateFile } from "../../../common/replace-file.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import { sha256 } from "../../../receipt/primitives.ts";
import { LIMITS } from "../limits.ts";
import type { Project } from "./project.ts";
import { type Survey, surveySchema } from "./survey.ts";

const trustSchema = z.looseObject({ digest: z.string(), time: z.iso.datetime() });

export type Trust = { state: "trusted"; time: number } | { state: "never" | "edited"; time?: undefined };

/** A file that is damaged counts as absent, which withholds trust and lessons and so is the safe side. */
function read<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const text = readIfPresent(path);
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

/** No file there names the project or anything in it, so that `forget` leaves no trace behind. */
export function stateFolderOf(paths: Paths, name: string): string {
  return join(paths.state, "lessons", sha256(name).slice(0, 32));
}

export class ProjectState {
  readonly folder: string;
  readonly #baselines: string;

  constructor(paths: Paths, root: string) {
    this.folder = stateFolderOf(paths, root);
    this.#baselines = join(this.folder, "baselines");
  }

  trustIn({ digest }: Project): Trust {
    const trust = read(join(this.folder, "trust.json"), trustSchema);
    if (!trust) return { state: "never" };
    return trust.digest === digest ? { state: "trusted", time: Date.parse(trust.time) } : { state: "edited" };
  }

  async trust({ digest }: Project): Promise<void> {
    this.#prepare();
    await updateFile(
      join(this.folder, "trust.json"),
      `${JSON.stringify({ digest, time: new Date().toISOString() })}\n`,
    );
  }

  distrust(): void {
    rmSync(join(this.folder, "trust.json"), { force: true });
  }

  baselineOf(session: string): Survey | undefined {
    return read(this.#baselinePath(session), surveySchema);
  }

  async keepBaseline(session: string, survey: Survey): Promise<void> {
    this.#prepare();
    rmSync(this.#baselinePath(session), { force: true });
    await updateFile(this.#baselinePath(session), JSON.stringify(survey));
  }

  /** Removes what was kept for sessions whose runs are stale by now. */
  prune(): void {
    this.#prepare();
    for (const path of readdirSync(this.#baselines).map((name) => join(this.#baselines, name))) {
      const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (changed < Date.now() - LIMITS.staleMs) rmSync(path, { force: true });
    }
  }

  #baselinePath(session: string): string {
    return join(this.#baselines, `${sha256(session).slice(0, 32)}.json`);
  }

  #prepare(): void {
    mkdirSync(this.#baselines, { recursive: true, mode: 0o700 });
  }
}
