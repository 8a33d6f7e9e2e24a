import type { Argv } from "yargs";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, wholeNumber } from "../options.ts";

// Each command's module is loaded for `--help`, so a subcommand's code is loaded only when it runs.
async function reading(): Promise<typeof import("./lessons-read.ts")> {
  return await import("./lessons-read.ts");
}

async function changing(): Promise<typeof import("./lessons-change.ts")> {
  return await import("./lessons-change.ts");
}

const READ_OPTIONS = {
  json: JSON_OPTION,
  all: { type: "boolean", describe: "Every project, not only the one that you are in" },
} as const;

const withId = (yargs: Argv): Argv<{ id: number }> =>
  yargs.positional("id", { type: "number", demandOption: true, coerce: wholeNumber("The lesson's id") });

export const group: Group = "learn";

export default defineCommand({
  command: "lessons",
  describe: "List, measure and export what verified work has taught",
  builder: (yargs) =>
    yargs
      .command(["list", "$0"], "List the project's lessons", READ_OPTIONS, async (options) =>
        (await reading()).list(options),
      )
      .command(
        "show <id>",
        "Show a lesson, with its receipts and its worth",
        (inner: Argv) => withId(inner).option("json", JSON_OPTION),
        async (options) => (await reading()).show(options),
      )
      .command("stats", "Compare the sessions that got lessons with those held out", READ_OPTIONS, async (options) =>
        (await reading()).stats(options),
      )
      .command("remove <id>", "Stop recalling a lesson, for good", withId, async (options) =>
        (await changing()).remove(options),
      )
      .command("finalize", "Verify the run that a session left open", {}, async () => (await changing()).finalize())
      .command(
        "export",
        "Keep the lessons that measured as helpful in a section of a file",
        {
          "claude-md": { type: "boolean", describe: "The project's CLAUDE.md" },
          "agents-md": { type: "boolean", describe: "The project's AGENTS.md" },
        },
        async (options) => (await changing()).exportLessons(options),
      )
      .example("$0 lessons stats", "Do the lessons help?")
      .example("$0 lessons export --claude-md", "Give the helpful ones to every session"),
  handler() {},
});
