import { runDemo } from "../../features/demo/demo.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "start";

export default defineCommand({
  command: "demo",
  describe: "See why, what changed and which commit, on a scripted session in a temporary folder",
  builder: (yargs) => yargs.example("$0 demo", "It runs no agent, and leaves nothing behind"),
  handler: runDemo,
});
