import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import yargs from "yargs";
import { InputError } from "../common/errors.ts";
import { wordsFor } from "../common/failure-words.ts";
import { builtFile, VERSION } from "../common/package.ts";
import { print, printable } from "../common/terminal.ts";
import { codeOf, messageOf } from "../emitter-sdk/errors.ts";
import { type CommandFile, helpOf } from "./help.ts";

/** `commands/NAME.js` is a command. Only help and completion need them all. */
function commandsFor(first: string | undefined): Promise<CommandFile[]> {
  const folder = builtFile("cli/commands");
  const files = readdirSync(folder);
  const needed = files.includes(`${first}.js`) ? [`${first}.js`] : files;
  return Promise.all(needed.map((file) => import(pathToFileURL(join(folder, file)).href)));
}

/** Runs one command, and sets the exit code: 2 for wrong usage or unreadable input, 1 for any other failure. */
export async function runCli(words: string[]): Promise<void> {
  // `receipts list | head` is no failure.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") process.stderr.write(`receipts: The output can't be written: ${messageOf(error)}\n`);
    process.exit(codeOf(error) === "EPIPE" ? undefined : 1);
  });
  try {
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
      .version(VERSION)
      .alias("h", "help")
      .wrap(Math.min(process.stdout.columns ?? 100, 120))
      .exitProcess(false)
      .fail((message: string | null, error: Error | undefined) => {
        throw message === null ? error : new InputError(`${message.replace(/(?<![.?])$/, ".")} See --help.`);
      })
      .parseAsync();
  } catch (error) {
    process.stderr.write(`receipts: ${wordsFor(error).split("\n").map(printable).join("\n")}\n`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
