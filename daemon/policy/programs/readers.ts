// Programs that print what they read.
import { Arguments } from "../shell/arguments.ts";
import { byName, wordSet } from "../text.ts";
import type { Behaviour, Describe } from "./behaviour.ts";

const AWK_VALUED = wordSet("-f --file -F -v");
const GREP_VALUED = wordSet("-e --regexp -f --file -A -B -C -m -g --glob -t --type --include --exclude --exclude-dir");

/** Its first operand is a pattern or a program, unless an option gives that. */
function patternAndFiles(options: Arguments): [pattern: string, files: string[]] {
  const operands = options.operands.filter(Boolean);
  return options.has("-e", "--regexp", "--expression", "-f", "--file")
    ? [options.values("-e", "--regexp", "--expression").join("|"), operands]
    : [operands[0] ?? "", operands.slice(1)];
}

const grep: Describe = ({ args }) => {
  const options = new Arguments(args, GREP_VALUED);
  const [pattern, reads] = patternAndFiles(options);
  if (options.has("-q", "--quiet", "-c", "--count") || (options.has("-o") && /^\^.*[^*+]=?$|\[\^=\]/.test(pattern)))
    return { reads, prints: "nothing" };
  // A search for several kinds of key at once is after the keys themselves.
  if ((pattern.match(/AKIA|ghp_|sk[-_]|xox[bp]|PRIVATE KEY/g)?.length ?? 0) > 1 && !options.has("-l"))
    return { reads, prints: { pattern }, secret: {} };
  reads.push(...options.values("--include", "-g", "--glob").filter((name) => name.startsWith(".env")));
  return { reads, prints: options.has("-v", "--invert-match") ? "all" : { pattern } };
};

/** Ways to show the names in a file of settings without their values. */
const HIDES_VALUES = /^s(.)[^/|#]*=\)?\.[*+]|^s(.)=\S*\2|print \$1(?!.*\$[20])|\bkeys\b/;

const editor: Describe = ({ program, args }): Behaviour => {
  const options = new Arguments(args, /awk/.test(program) ? AWK_VALUED : GREP_VALUED);
  const [text, files] = patternAndFiles(options);
  if (/^g?sed$|^yq$/.test(program) && options.has("-i", "--in-place")) return { writes: files, how: "part", text };
  if (HIDES_VALUES.test(text)) return { reads: files, prints: "nothing" };
  return { reads: files, prints: /^\/.*\/|^\.\w/.test(text) ? { pattern: text } : "all" };
};

const cut: Describe = ({ program, args }) => {
  const options = new Arguments(args, wordSet("-d -f -c -b -n"));
  const isLittle =
    /^(?:1?-)?1?\d$/.test(options.values("-c", "-b")[0] ?? "") ||
    (program === "cut" && options.values("-f")[0] === "1");
  return { reads: options.operands, prints: isLittle ? "nothing" : "all" };
};

export const READERS = byName<Describe>({
  "cat tac tail less more bat nl od xxd hexdump strings base64 base32 rev sort uniq paste diff column fold zcat": ({
    args,
  }) => ({
    reads: new Arguments(args).operands,
    prints: "all",
  }),
  "echo printf tee tr": () => ({ prints: "all" }),
  "cut head": cut,
  "grep egrep fgrep rg ag ack": grep,
  "sed gsed awk gawk jq yq": editor,
});
