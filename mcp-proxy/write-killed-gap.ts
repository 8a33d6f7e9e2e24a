// `node write-killed-gap.js JOURNAL SESSION SINCE`: the watchdog runs this for a proxy that was killed with receipts pending.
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
