/** One word for a shell. A `$` is parted from what follows it, since some agents expand variables before the shell. */
export function shellWord(text: string): string {
  return /^[\w/.=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''").replaceAll("$", "$$''")}'`;
}

export function shellCommand(words: string[]): string {
  return words.map(shellWord).join(" ");
}

/** The words of a command line, without their quotes. Nothing is expanded, and an operator is a word like any other. */
export function splitShellWords(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/gs) ?? [];
  return words.map((word) => word.replaceAll(/'([^']*)'|"([^"]*)"|\\(.)/gs, "$1$2$3"));
}
