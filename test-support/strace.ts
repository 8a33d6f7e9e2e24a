import { spawnSync } from "node:child_process";

/** Options for `t.test` that skip it, with the reason, where system calls can't be made to fail. */
export const needsStrace = {
  skip: spawnSync("strace", ["-o", "/dev/null", "true"]).status !== 0 && "strace does not run here",
};
