import type { BenchHome } from "./harness.ts";
import { hookEvent } from "./inputs.ts";

/** A day or two of work. By then the daemon's code is compiled, and its WAL has stopped growing. */
export const WARM_UP_CALLS = 2000;

export async function warmUp(home: BenchHome, session: string): Promise<void> {
  for (let count = 0; count < WARM_UP_CALLS; count += 1) await home.hook(hookEvent("PreToolUse", session, 1024));
}
