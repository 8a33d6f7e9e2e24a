import { defineCommand } from "../command.ts";
import { runDemo } from "../demo.ts";

export default defineCommand({
  command: "demo",
  describe: "Record, redact, verify and catch an edit, in a temporary home",
  builder: (yargs) => yargs.example("$0 demo", "It runs no agent, and leaves nothing behind"),
  handler: runDemo,
});
