import { setTimeout as sleep } from "node:timers/promises";

/** Looks every `everyMs` until `look` gives something truthy, and returns that. `undefined` once `withinMs` is up. */
export async function poll<Value>(
  look: () => Value | Promise<Value>,
  everyMs: number,
  withinMs = Number.POSITIVE_INFINITY,
): Promise<Value | undefined> {
  for (const deadline = performance.now() + withinMs; ; await sleep(everyMs)) {
    const value = await look();
    if (value) return value;
    if (performance.now() >= deadline) return undefined;
  }
}
