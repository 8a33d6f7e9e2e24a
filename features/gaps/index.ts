export { gapEvent } from "./event.ts";
export { unsignedNotes } from "./journal.ts";
export { readGapNote } from "./notes.ts";
