import { readFileSync } from "node:fs";

/** For `NODE_DEBUG`. */
export const LOG_LOADING = "esm,module";
/** A bundle names a source in a comment, or as the name of the function that loads it. */
const SOURCE = /^\/\/ \S+$|"[^"\s]+\.[cm]?[jt]s"(?=\()/gm;

/** The source files in the bundles that a process loaded, from what it printed under `LOG_LOADING`. */
export function loadedSources(log: string) {
  const bundles = new Set(log.replaceAll("file://", "").match(/\/[^\s"']+\/dist\/[\w/-]+\.c?js\b/g));
  const own = [...bundles].filter((path) => !path.includes("/node_modules/"));
  return own.flatMap((path) => readFileSync(path, "utf8").replaceAll("\\\n", "").match(SOURCE) ?? []).join("\n");
}
