export { gapEvent } from "./event.ts";
export { unsignedNotes } from "./journal.ts";
