export { filterOf, find, needsText } from "./find.ts";
export { pathIn, type Search, wordsIn } from "./search.ts";
