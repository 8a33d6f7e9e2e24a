export { netChanges, STATUS_OF_EFFECT } from "./changes.ts";
export { checkOf, failureBefore, standingFailures } from "./checks.ts";
export { type Look, lookIn } from "./looks.ts";
export { readStory } from "./read.ts";
export { readDiff } from "./read-diff.ts";
export { type Change, type Check, tellSession } from "./story.ts";
export { linesOfStory } from "./text.ts";
