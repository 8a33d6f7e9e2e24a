import { randomUUID } from "node:crypto";
import type { Acknowledgement } from "../../emitter-sdk/index.ts";
import type { Home } from "../../test-support/home.ts";

/** Emitters that go on until their first error. Their sessions are the same in every run. */
export async function load(home: Home, emitterCount: number) {
  const acknowledged: Acknowledgement[] = [];
  const emitters = await Promise.all(Array.from({ length: emitterCount }, () => home.connect()));
  const loops = emitters.flatMap((emitter, index) =>
    [1, 2].map(async () => {
      for (;;) {
        const call = { tool: "Bash", sessionId: `load-${index}`, callId: randomUUID(), input: { command: "ls" } };
        acknowledged.push(await emitter.emit(call));
      }
    }),
  );
  return { acknowledged, ended: Promise.allSettled(loops).then(() => acknowledged) };
}
