import { readdirSync } from "node:fs";
import yargs, { type CommandModule } from "yargs";
import { InputError } from "../daemon/errors.ts";
import { VERSION } from "../daemon/version.ts";
import { codeOf, messageOf } from "../emitter-sdk/errors.ts";
import { printable } from "./terminal.ts";

const COMMANDS = new URL("./commands/", import.meta.url);

/** `commands/NAME.js` is a command, and `NAME-OTHER.js` a part of it. Only help and completion need them all. */
async function commandsFor(first: string | undefined): Promise<CommandModule[]> {
  const files = readdirSync(COMMANDS).filter((file) => /^[a-z]+\.js$/.test(file));
  const needed = files.includes(`${first}.js`) ? [`${first}.js`] : files;
  const modules: { default: CommandModule }[] = await Promise.all(
    needed.map((file) => import(new URL(file, COMMANDS).href)),
  );
  return modules.map((module) => module.default);
}

/** Runs one command, and sets the exit code: 2 for wrong usage or unreadable input, 1 for any other failure. */
export async function runCli(words: string[]): Promise<void> {
  // `receipts list | head` is no failure.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") process.stderr.write(`receipts: The output can't be written: ${messageOf(error)}\n`);
    process.exit(codeOf(error) === "EPIPE" ? undefined : 1);
  });
  try {
    await yargs(words)
      .scriptName("receipts")
      .usage("Signed receipts for every tool call that a coding agent makes.\n\nUsage: $0 <command> [options]")
      .command(await commandsFor(words[0]))
      .completion("completion", "Print a completion script for bash or zsh")
      .example("$0 demo", "See the whole path, in a temporary home")
      .example("$0 setup claude-code", "Start recording")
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
    process.stderr.write(`receipts: ${messageOf(error).split("\n").map(printable).join("\n")}\n`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
