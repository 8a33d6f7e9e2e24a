// Where a shell or another interpreter takes its program from.
import { byName, wordSet } from "../text.ts";
import { Arguments } from "./arguments.ts";
import { joined, literal, type Value } from "./invocation.ts";

export interface Program {
  isShell: boolean;
  /** With neither, it reads its standard input. */
  code?: Value;
  file?: string;
  positional: Value[];
}

interface Interpreter {
  /** The options whose value is the program. */
  inline: string[];
  valued: ReadonlySet<string>;
}

const interpreter = (inline: string, valued = ""): Interpreter => ({
  inline: [...wordSet(inline)],
  valued: wordSet(`${inline} ${valued}`),
});

const SHELLS = wordSet("sh bash zsh dash ksh ash fish csh tcsh ${SHELL} ${BASH} ${0}");
const SHELL_VALUED = wordSet("-o -O --rcfile --init-file");
const INTERPRETERS = byName({
  "python pypy": interpreter("-c", "-W -X"),
  "node nodejs tsx ts-node bun deno": interpreter("-e --eval -p --print", "-r --require --import --loader"),
  "perl ruby lua rscript julia elixir": interpreter("-e -E", "-I -r -M"),
  osascript: interpreter("-e", "-l -s"),
  php: interpreter("-r", "-d -S -t"),
  "pwsh powershell": interpreter("-c -Command"),
});

const STANDARD_INPUT = wordSet("- /dev/stdin /dev/fd/0");

/** Whether `program` runs in the calling shell, so that its variables and folder stay. */
export const IN_PLACE = wordSet("eval source . trap");

export function programRunBy(program: string, args: Value[], texts: string[]): Program | undefined {
  if (program === "eval") return { isShell: true, code: joined(args, " "), positional: [] };
  if (program === "trap") return args[0] && { isShell: true, code: args[0], positional: [] };
  if (program === "at" || program === "batch") return { isShell: true, positional: [] };
  const isShell = SHELLS.has(program) || IN_PLACE.has(program);
  const other = isShell ? undefined : INTERPRETERS.get(program.replace(/[\d.]+$/, ""));
  if (!isShell && !other) return undefined;

  const skipped = texts[0] === "run" && (program === "deno" || program === "bun") ? 1 : 0;
  const options = new Arguments(texts, other?.valued ?? SHELL_VALUED, skipped);
  const [first, ...rest] = args.slice(options.places[skipped] ?? args.length);
  const inline = options.values(...(other?.inline ?? []));
  if (inline.length > 0) return { isShell, code: { ...joined(args, ""), text: inline.join("\n") }, positional: [] };
  if (options.has("--version", "--help", isShell ? "-n" : "--check")) return undefined;
  if (isShell && options.has("-c")) return { isShell, code: first ?? literal(""), positional: rest.slice(1) };
  const readsInput = !first || STANDARD_INPUT.has(first.text) || (isShell && options.has("-s"));
  return { isShell, file: readsInput ? undefined : first.text, positional: rest };
}

/** Whether a file's text is for a shell, going by its first line or else its name. */
export function isShellScript(path: string, text: string): boolean {
  if (text.startsWith("#!")) return /^#![^\n]{0,80}\b(?:ba|z|da|k)?sh\b/.test(text);
  return /(?:\.(?:sh|bash|zsh|command)|\/\.?[^./]+)$/.test(path);
}
