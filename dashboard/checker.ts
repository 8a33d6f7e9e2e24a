// `node checker.js HOME`: checks the whole chain in a process of its own, at the lowest priority, for `ChainWatch`.
import { constants, setPriority } from "node:os";
import { wordsFor } from "../common/failure-words.ts";
import { pathsOf } from "../emitter-sdk/paths.ts";
import { type ChainCheck, checkInFull, checkScope } from "../features/verify/index.ts";

export type CheckerMessage = { done: number } | { result: ChainCheck } | { error: string };

const send = (message: CheckerMessage): Promise<unknown> => new Promise((resolve) => process.send?.(message, resolve));
const onProgress = (done: number): void => void send({ done });

setPriority(constants.priority.PRIORITY_LOW);
process.on("disconnect", () => process.exit());
const [home = "", depth] = process.argv.slice(2);
const paths = pathsOf(home);
try {
  await send({ result: await (depth === "full" ? checkInFull(paths, onProgress) : checkScope(paths, {}, onProgress)) });
} catch (error) {
  await send({ error: wordsFor(error) });
}
process.exit();
