// `node last-word.js JOURNAL SESSION SINCE`: what the guard runs for a proxy that was killed while it owed receipts.
import { randomUUID } from "node:crypto";
import { writeGapNote } from "../emitter-sdk/gap-journal.ts";

const [journal = "", session = "", since] = process.argv.slice(2);
const time = new Date(Number(since)).toISOString();
writeGapNote(journal, {
  id: randomUUID(),
  time,
  channel: "mcp",
  session,
  event: "",
  tool: "",
  calls: [],
  cause: "killed",
});
