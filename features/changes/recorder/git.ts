// Runs git. Its output is read as Latin-1, so that a path is a string of its bytes, whatever their encoding.
import { spawn } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import { codeOf } from "../../../emitter-sdk/errors.ts";
import { CHANGES } from "../limits.ts";
import type { MissCause } from "../protocol.ts";

export class LookFailed extends Error {
  readonly reason: MissCause;

  /** `message` goes to the daemon's log, and so holds no path. */
  constructor(reason: MissCause, message: string = reason) {
    super(message);
    this.reason = reason;
  }
}

export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
export const asText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
  /** Any exit code but 0 gives no output, and is no failure. */
  mayFail?: boolean;
}

/** A relative folder on the PATH would be one of the project's. With no protocol allowed, a partial clone fetches nothing. */
const ALWAYS = {
  PATH: (process.env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter),
  GIT_ALLOW_PROTOCOL: "",
  GIT_NO_LAZY_FETCH: "1",
  GIT_LITERAL_PATHSPECS: "1",
};

export function runGit(args: string[], { env, cwd = "/", input, mayFail }: GitOptions): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, {
      cwd,
      env: { ...process.env, ...env, ...ALWAYS },
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "ignore"],
    });
    const timer = setTimeout(() => child.kill("SIGKILL"), CHANGES.lookTimeoutMs);
    const chunks: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.stdin?.on("error", () => {}).end(input, "latin1");
    child.on("error", (error) =>
      reject(
        codeOf(error) === "ENOENT"
          ? new LookFailed("no-git", "git is not on the PATH")
          : new LookFailed("failed", `git could not be run (${codeOf(error)})`),
      ),
    );
    child.on("close", (code) => {
      clearTimeout(timer);
      if (code === 0) resolve(Buffer.concat(chunks));
      else if (mayFail && code !== null) resolve(Buffer.alloc(0));
      else reject(new LookFailed("failed", `git ${args.find((word) => /^[a-z][a-z-]+$/.test(word))} exited ${code}`));
    });
  });
}

/** The items of output that `-z` has ended with NUL. */
export const itemsOf = (output: Buffer): string[] => output.toString("latin1").split("\0").slice(0, -1);
export const asInput = (items: string[]): string => items.map((item) => `${item}\0`).join("");
