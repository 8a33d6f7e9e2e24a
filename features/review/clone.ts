// The reviewer's clone. Only its objects are read, so no filter, driver or hook of the repository's is run.
import { InputError } from "../../common/errors.ts";
import { runGit } from "../changes/index.ts";

/** A replacement or a graft would show another history than the one that gets merged. */
const TRUE_HISTORY = { GIT_NO_REPLACE_OBJECTS: "1", GIT_GRAFT_FILE: "/dev/null/none" };

export class Clone {
  readonly #folder: string;

  private constructor(folder: string) {
    this.#folder = folder;
  }

  static async at(folder: string): Promise<Clone> {
    const clone = new Clone(folder);
    if ((await clone.ask("rev-parse", "--git-dir")).length > 0) return clone;
    throw new InputError(`--commits needs a clone, and git finds none that it may read in ${folder}.`);
  }

  /** Throws if git fails. */
  run(args: string[], input?: string): Promise<Buffer> {
    return runGit(args, { cwd: this.#folder, env: TRUE_HISTORY, input });
  }

  /** `undefined` if git says no. */
  attempt(...args: string[]): Promise<Buffer | undefined> {
    return this.run(args).catch(() => undefined);
  }

  /** The lines of git's answer, and none if it says no. */
  async ask(...args: string[]): Promise<string[]> {
    const output = await runGit(args, { cwd: this.#folder, env: TRUE_HISTORY, mayFail: true });
    return output.toString().split("\n").slice(0, -1);
  }

  /** In the same order, with `undefined` for one that it lacks. */
  async blobs(ids: string[]): Promise<(Buffer | undefined)[]> {
    const input = ids.map((id) => `${id}\n`).join("");
    const output = await runGit(["cat-file", "--batch"], {
      cwd: this.#folder,
      env: TRUE_HISTORY,
      input,
      mayFail: true,
    });
    let at = 0;
    return ids.map(() => {
      const start = output.indexOf("\n", at) + 1;
      const [, type, size] = output.toString("latin1", at, start - 1).split(" ");
      at = size === undefined ? start : start + Number(size) + 1;
      return type === "blob" ? output.subarray(start, at - 1) : undefined;
    });
  }
}
