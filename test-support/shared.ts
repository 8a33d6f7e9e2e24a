import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Other people's test data lies beside the checkout, and may be absent. */
export const shared = (path: string) => fileURLToPath(new URL(`../../shared/${path}`, import.meta.url));

/** Options for `t.test` that skip it, with the reason, when that data is absent. */
export const needsShared = (path: string) => ({ skip: !existsSync(shared(path)) && `../shared/${path} is absent` });
