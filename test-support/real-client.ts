import { obstacleToRealClient } from "../bench/real-client.ts";

export { runRealClient } from "../bench/real-client.ts";

/** Options for `t.test` that skip it, with the reason, where the real client can't be run. */
export const needsRealClient = { skip: obstacleToRealClient() };
