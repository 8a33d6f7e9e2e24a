export { type Evidence, openEvidence } from "./open.ts";
export { describeSigner } from "./words.ts";
