export { filterOf, find, needsText } from "./find.ts";
export { matches } from "./matches.ts";
export { pathIn, type Search, wordsIn } from "./search.ts";
