// Times programs from spawn to exit. A spawn costs more the more memory its parent has, which would flatter any
// ratio of two short programs, so this process does nothing else.
import { spawnSync } from "node:child_process";

export interface Spawn {
  program: string;
  env: NodeJS.ProcessEnv;
  input: Uint8Array;
}

export interface Spawned {
  ms: number;
  status: number | null;
}

process.on("message", ({ program, env, input }: Spawn) => {
  const start = performance.now();
  const { status } = spawnSync(program, { env, input, stdio: ["pipe", "ignore", "inherit"] });
  process.send?.({ ms: performance.now() - start, status } satisfies Spawned);
});
