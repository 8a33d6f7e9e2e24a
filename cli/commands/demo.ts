import { runDemo } from "../../features/demo/demo.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "start";

export default defineCommand({
  command: "demo",
  describe: "Record, redact, verify and catch an edit, in a temporary home",
  builder: (yargs) => yargs.example("$0 demo", "It runs no agent, and leaves nothing behind"),
  handler: runDemo,
});
