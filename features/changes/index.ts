export {
  DISTINCTIVE_LENGTH,
  FINGERPRINT_LENGTH,
  Fingerprints,
  type Line,
  printsIn,
  SIGNS,
  TRIVIAL_SIGNS,
} from "./fingerprints.ts";
export { alignLines, isBinary, linesOf } from "./line-diff.ts";
export { runGit } from "./recorder/git.ts";
export { rootOf } from "./recorder/locate.ts";
export { answerGate } from "./recorder/unsaved.ts";
export { awaitLooks, startRecorder } from "./start.ts";
