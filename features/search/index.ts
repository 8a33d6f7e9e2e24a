export { filterOf, find, needsText } from "./find.ts";
export { pathIn, type Search, wordsIn } from "./search.ts";

// These are loaded on first use, since every `list` loads this file.
export const updateIndex: typeof import("./build.ts").updateIndex = async (...args) =>
  (await import("./build.ts")).updateIndex(...args);
export const searchIndexFlaw: typeof import("./check.ts").searchIndexFlaw = async (...args) =>
  (await import("./check.ts")).searchIndexFlaw(...args);
