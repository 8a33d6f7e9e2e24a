import { InputError } from "../../common/errors.ts";
import { jsonLine, print, printable } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { runProgram, watch } from "../../features/watch/watch.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { textOption } from "../options.ts";

function say(message: string): void {
  process.stderr.write(`receipts: ${printable(message)}\n`);
}

export const group: Group = "read";

export default defineCommand({
  command: "watch",
  describe: "Tell of each gap, denial, change to the hooks and stop of the daemon as it happens",
  builder: (yargs) =>
    yargs
      .options({
        exec: textOption("A shell command to run for each, with JSON on its stdin"),
        json: { type: "boolean", describe: "Print JSON Lines" },
      })
      .example("$0 watch --exec ./page-me.sh", "Run a program of yours")
      .example("$0 watch --exec 'cat >> alerts.jsonl'", "Keep a log"),
  async handler({ exec, json }) {
    if (exec?.trim() === "") throw new InputError("--exec needs a command.");
    const paths = homePaths();
    const alerts = await watch(paths, say);
    say(`Watching ${paths.home}. Stop with Ctrl-C.`);
    for await (const alert of alerts) {
      await print(json ? jsonLine(alert) : `${localTime(alert.time)}  ${printable(alert.message)}`);
      const problem = exec === undefined ? undefined : await runProgram(exec, alert);
      if (problem !== undefined) say(problem);
    }
  },
});
