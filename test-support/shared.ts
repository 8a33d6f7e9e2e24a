import { existsSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../common/package.ts";

export const ROOT = join(PACKAGE_ROOT, "/");

/** Other people's test data lies beside the checkout, and may be absent. */
export const shared = (path: string) => join(ROOT, "../shared", path);

/** Options for `t.test` that skip it, with the reason, when that data is absent. */
export const needsShared = (path: string) => ({ skip: !existsSync(shared(path)) && `../shared/${path} is absent` });
