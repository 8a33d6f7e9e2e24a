import yargs from "yargs";
import { InputError } from "../common/errors.ts";
import { VERSION } from "../common/package.ts";
import { print } from "../common/terminal.ts";
import { codeOf, messageOf } from "../emitter-sdk/errors.ts";
import { COMMAND_NAMES, isCommand } from "./command-names.ts";
import { reportFailure } from "./failure.ts";
import { type CommandFile, helpOf } from "./help.ts";

/** Only help and completion need every command. */
function commandsFor(first: string | undefined): Promise<CommandFile[]> {
  const needed = isCommand(first) ? [first] : COMMAND_NAMES;
  return Promise.all(needed.map((name) => import(`./commands/${name}.ts`)));
}

/** Runs one command, and sets the exit code. */
export async function run(words: string[]): Promise<void> {
  // `receipts list | head` is no failure.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") process.stderr.write(`receipts: The output can't be written: ${messageOf(error)}\n`);
    process.exit(codeOf(error) === "EPIPE" ? undefined : 1);
  });
  try {
    if (words.join(" ") === "--version") return await print(VERSION);
    const files = await commandsFor(words[0]);
    if (words.every((word) => ["-h", "--help", "help"].includes(word))) {
      if (words.length === 0) throw new InputError("Name a command. See --help.");
      return await print(helpOf(files));
    }
    await yargs(words)
      .scriptName("receipts")
      .command(files.map((file) => file.default))
      .completion("completion", "Print a completion script for bash or zsh")
      .demandCommand(1, "Name a command.")
      .recommendCommands()
      .strict()
      .locale("en")
      .updateStrings({ "Implications failed:": "The first of these options needs the second:" })
      .version(VERSION)
      .alias("h", "help")
      .wrap(Math.min(process.stdout.columns ?? 100, 120))
      .exitProcess(false)
      .fail((message: string | null, error: Error | undefined) => {
        throw message === null ? error : new InputError(`${message.replace(/(?<![.?])$/, ".")} See --help.`);
      })
      .parseAsync();
  } catch (error) {
    reportFailure(error);
  }
}
