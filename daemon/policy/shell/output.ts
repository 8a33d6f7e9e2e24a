// What a few programs print, so that text which is piped to a shell, or written and then run, can be read.
import { byName, wordSet } from "../text.ts";
import { Arguments } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

function unescaped(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|([ntr\\]))/gi, (whole, hex, octal, letter) =>
    letter
      ? (ESCAPES[letter] ?? whole)
      : String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8)),
  );
}

function echo(args: string[]): string {
  const flags = /^-[neE]+$/.test(args[0] ?? "") ? (args[0] ?? "") : "";
  const text = args.slice(flags ? 1 : 0).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

const LONGEST_REPEATED_FORMAT = 256;

function printf([format = "", ...values]: string[]): string {
  let [text, used] = ["", 0];
  do {
    text += unescaped(format).replace(/%%|%[-\d.]{0,8}[a-z]/g, (field) =>
      field === "%%" ? "%" : (values[used++] ?? ""),
    );
  } while (used > 0 && used < values.length && format.length <= LONGEST_REPEATED_FORMAT);
  return text;
}

/** Whether it turns text that a reader can't check into text that a shell can run. */
export function isDecoder({ program, args }: Invocation): boolean {
  if (program === "rev") return true;
  if (program === "openssl") return args.includes("-d");
  if (program === "xxd") return new Arguments(args).has("-r");
  return /^base(?:32|64|nc)$/.test(program) && new Arguments(args).has("-d", "-D", "--decode");
}

/** A path that stands for all that `find` finds. */
export function foundBy(args: string[]): string {
  const [root = "."] = args;
  const name = args.find((_, at) => /^-i?name$/.test(args[at - 1] ?? "") && !/^(?:!|-not)$/.test(args[at - 2] ?? ""));
  return `${root.startsWith("-") ? "." : root}/${name ?? "*.*"}`;
}

type Printer = (invocation: Invocation, input: string | undefined) => string | undefined;

const decoding =
  (encoding: BufferEncoding): Printer =>
  (invocation, input) =>
    input !== undefined && !input.includes("$") && isDecoder(invocation)
      ? Buffer.from(input, encoding).toString()
      : undefined;

const PRINTERS = byName<Printer>({
  echo: ({ args }) => echo(args),
  printf: ({ args }) => printf(args),
  pwd: ({ cwd }) => cwd,
  "cat tee": (_, input) => input,
  git: ({ args }) =>
    /^(?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)$/.test(args.join(" "))
      ? "HEAD"
      : undefined,
  find: ({ args }) => (args.some((word) => /^-(?:exec|ok)/.test(word)) ? undefined : `${foundBy(args)}\n`),
  mktemp: () => "/tmp/tmp.XXXXXXXXXX",
  which: ({ args }) => args[0] && `/usr/bin/${args[0]}`,
  command: ({ args }) => args[1] && `/usr/bin/${args[1]}`,
  base64: decoding("base64"),
  xxd: decoding("hex"),
  rev: (_, input) => input && Array.from(input.trimEnd()).reverse().join(""),
});

const READS_OPERANDS = wordSet("cat base64 xxd rev");

/** `contentOf` gives the text of a file that the same command line wrote. */
export function outputOf(invocation: Invocation, contentOf: (path: string) => string | undefined): string | undefined {
  const print = PRINTERS.get(invocation.program);
  if (!print) return undefined;
  const files = READS_OPERANDS.has(invocation.program) ? invocation.args.filter((word) => !word.startsWith("-")) : [];
  const [file, another] = files;
  return print(invocation, file === undefined ? invocation.stdin?.text : another ? undefined : contentOf(file));
}
