// `node load.js HOME EVENTS BYTES EMITTERS IN_FLIGHT`: library emitters at full speed. Prints the milliseconds it took.
import { randomUUID } from "node:crypto";
import { connect } from "../emitter-sdk/index.ts";
import { CONTENTS, ordinaryCommand } from "./inputs.ts";
import { elapsed } from "./measure.ts";

const [home, ...numbers] = process.argv.slice(2);
const [events = 0, bytes = 0, emitterCount = 0, inFlight = 0] = numbers.map(Number);
const samples = Array.from({ length: Math.ceil(Math.min(512, 1e7 / bytes)) }, () => ({
  input: { command: ordinaryCommand() },
  output: { stdout: CONTENTS["source code"](bytes - 200) },
}));
const emitters = await Promise.all(Array.from({ length: emitterCount }, () => connect({ home })));

let left = events;
const loops = (): Promise<void>[] =>
  emitters.flatMap((emitter) => {
    const sessionId = randomUUID();
    return Array.from({ length: inFlight }, async () => {
      while (left-- > 0)
        await emitter.emit({ tool: "Bash", sessionId, callId: randomUUID(), ...samples[left % samples.length] });
    });
  });
console.error(await elapsed(() => Promise.all(loops())));
