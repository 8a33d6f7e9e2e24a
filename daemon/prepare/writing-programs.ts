// What a program does to a working tree. One that is not named here may write anything.

import { Arguments } from "../policy/shell/arguments.ts";
import type { Invocation } from "../policy/shell/invocation.ts";
import { byName, wordSet } from "../policy/text.ts";

const READERS = wordSet(`cat head tail less more ls pwd cd pushd popd echo printf true false : test [ export set unset
  read exit grep egrep fgrep rg ag wc which type stat file du df date sleep whoami uname id ps env printenv hostname diff
  cmp cut tr nl tac rev basename dirname realpath readlink jq seq column od hexdump strings md5sum sha1sum sha256sum`);

/** These write only with an argument that fits. What `find` runs is a command of its own. */
const WRITES_WITH = byName({
  sed: /^-[a-zA-Z]*i|^--in-place|^-f|(?:^|[\s;/\d$])[gp]?[wWe](?: |$)/,
  "awk gawk": /[>|]|system|inplace|^-f/,
  "sort tree": /^-[a-zA-Z]*o|^--output/,
  find: /^-(?:delete|fprint|fls)/,
});

const GIT_VALUED = wordSet("-C -c --git-dir --work-tree --namespace");
const GIT_READERS = wordSet(`status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file
  describe shortlog merge-base check-ignore remote fetch push`);

/** The subcommands that put stored files in place, each with the arguments with which it does not. */
const GIT_RESTORERS = byName({
  "checkout switch": /^(?:-q )?-[bBcC] \S+(?: -q)?$/,
  reset: /^(?!.*--(?:hard|merge|keep))/,
  restore: /^(?!.*(?:--worktree|-S?W)).*(?:--staged|-S)\b/,
  stash: /^(?:list|show|drop)\b/,
  "merge rebase pull cherry-pick revert am bisect submodule worktree clone read-tree checkout-index": /--help/,
});

export function gitCallOf({
  program,
  args,
}: Invocation): { verb: string; rest: string[]; folders: string[] } | undefined {
  if (program !== "git") return undefined;
  const options = new Arguments(args, GIT_VALUED, 0);
  const [verb = "", ...rest] = args.slice(options.places[0] ?? args.length);
  return { verb, rest, folders: options.values("-C") };
}

/** Its redirections aside. */
export function onlyReads(invocation: Invocation): boolean {
  const { program, args, code, script } = invocation;
  // What an inner shell runs is listed after it, unless its text is not known.
  if (code) return code.isShell && code.from.length === 0;
  if (script !== undefined && !/^(?:\/usr)?\/bin\//.test(script)) return false;
  const git = gitCallOf(invocation);
  if (git) return GIT_READERS.has(git.verb) && !git.rest.some((word) => word.startsWith("--output"));
  const writesWith = WRITES_WITH.get(program);
  return writesWith ? !args.some((word) => writesWith.test(word)) : READERS.has(program);
}

export function restoresFiles(invocation: Invocation): boolean {
  const git = gitCallOf(invocation);
  if (!git) return invocation.program === "gh" && invocation.args.includes("checkout");
  return GIT_RESTORERS.get(git.verb)?.test(git.rest.join(" ")) === false;
}
