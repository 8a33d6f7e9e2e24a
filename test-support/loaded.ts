import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The source files in the bundles that a process loaded, from what it printed under `NODE_DEBUG=esm`. */
export function loadedSources(log: string) {
  const bundles = new Set(log.match(/file:\/\/\S+\/dist\/[\w/-]+\.js/g));
  return [...bundles].flatMap((url) => readFileSync(fileURLToPath(url), "utf8").match(/^\/\/ \S+$/gm) ?? []).join("\n");
}
