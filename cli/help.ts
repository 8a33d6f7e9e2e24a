import type { CommandModule } from "yargs";

/** The headings of `receipts --help`, in order. Each command's file exports its `group`. */
const GROUPS = {
  start: "Start recording",
  read: "See what happened",
  prove: "Prove it, and look after the evidence",
  gate: "Stop harmful calls",
  learn: "Learn from verified work",
};

export type Group = keyof typeof GROUPS;

export interface CommandFile {
  default: CommandModule;
  group: Group;
}

/** yargs can list commands only in one run, so the overview is written here. */
export function helpOf(files: CommandFile[]): string {
  const sections = Object.entries(GROUPS).map(([group, heading]) => {
    const commands = files.filter((file) => file.group === group).map((file) => file.default);
    return [
      `${heading}:`,
      ...commands.map(({ command, describe }) => `  receipts ${String(command).padEnd(18)} ${describe}`),
    ].join("\n");
  });
  return [
    "Signed receipts for every tool call that a coding agent makes.",
    "Usage: receipts <command> [options]",
    ...sections,
    "Try `receipts demo` first. `receipts <command> --help` says more, and `receipts --version` gives the version.\n`receipts completion` prints a completion script for bash or zsh.",
  ].join("\n\n");
}
