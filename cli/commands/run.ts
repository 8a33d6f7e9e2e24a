import { InputError } from "../../common/errors.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { textOption } from "../options.ts";

export const group: Group = "start";

export default defineCommand({
  command: "run",
  describe: "Record the agents of one job, as in CI, and write the evidence to a file",
  builder: (yargs) =>
    yargs
      .usage("Record the agents of one job, and write the evidence to a file.\n\nUsage: $0 run [options] -- COMMAND...")
      .parserConfiguration({ "populate--": true, "parse-positional-numbers": false })
      .strict(false)
      .strictOptions()
      .options({
        output: { ...textOption("The file for the evidence"), default: "receipts-job.jsonl" },
        key: textOption("The team's private key, which vouches for the job. Default: RECEIPTS_TEAM_KEY, if it is set"),
        enforce: { type: "boolean", describe: "Stop the calls that the policy objects to" },
        content: { type: "boolean", describe: "Include redacted prompts, replies, diffs and output" },
        config: textOption("The job's config.toml, with its policy and fleet. Default: yours"),
      })
      .example('$0 run -- claude -p "Fix the tests"', "Then: receipts verify receipts-job.jsonl")
      .example("$0 run --key team.key --output job.jsonl -- ./agent.sh", "Reviewers pin only the team's key"),
  async handler({ _: before, "--": after, ...options }) {
    const words = Array.isArray(after) && before.length === 1 ? after.map(String) : [];
    if (!words[0]) throw new InputError('Put the command after --, as in `receipts run -- claude -p "Fix the tests"`.');
    const { runJob } = await import("../../setup/jobs/run.ts");
    // Work that a second signal has cut short must not keep the process.
    process.exit(await runJob(words, options));
  },
});
