// The commands that a program runs beside its own work, each as its words.
import { wordSet } from "../text.ts";
import { joined, literal, type Value } from "./invocation.ts";
import { foundBy } from "./output.ts";
import { isWrapper, programOf, throughShell } from "./wrappers.ts";

/** The settings of git whose value is a command line. */
const RUNNING_SETTING = /^core\.(?:fsmonitor|sshcommand|pager|editor)=(.*)$/is;

function ofGit(args: Value[], texts: string[]): Value[][] {
  const each = texts.indexOf("foreach");
  if (each > 0 && texts.includes("submodule")) {
    const start = texts.findIndex((text, at) => at > each && !text.startsWith("-"));
    return start < 0 ? [] : [throughShell(joined(args.slice(start), " "))];
  }
  const isRebase = texts.includes("rebase");
  return args.flatMap((word, at) => {
    if (isRebase && /^(?:-x|--exec)$/.test(texts[at - 1] ?? "")) return [throughShell(word)];
    if (texts[at - 1] !== "-c") return [];
    const [, isShell, alias] = /^alias\.[\w-]+=(!?)(.*)$/s.exec(word.text) ?? [];
    const line = alias
      ? [isShell ? "" : "git", alias, ...texts.slice(at + 2)].join(" ")
      : RUNNING_SETTING.exec(word.text)?.[1];
    return line ? [throughShell(literal(line))] : [];
  });
}

function ofFind(args: Value[], texts: string[]): Value[][] {
  const found = foundBy(texts);
  const commands: Value[][] = [];
  let open: Value[] | undefined;
  for (const word of args) {
    if (open && (word.text === ";" || word.text === "+")) open = undefined;
    else if (open) open.push({ ...word, text: word.text.replace("{}", () => found) });
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word.text)) commands.push((open = []));
  }
  return commands;
}

function ofFd(args: Value[], texts: string[]): Value[][] {
  const at = texts.findIndex((text) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(text));
  const ending = texts.find((_, place) => texts[place - 1] === "-e") ?? "*";
  return at < 0 ? [] : [[...args.slice(at + 1), literal(`*.${ending}`)]];
}

/** Among an unknown program's arguments, one of these starts a command that it wraps. */
const KNOWN_COMMANDS =
  wordSet(`git gh glab curl wget ssh scp rsync nc sudo sh bash zsh rm cat dd chmod find crontab npm npx
  pnpm yarn bun bunx pip uv uvx cargo twine python python3 node docker podman kubectl helm terraform tofu pulumi aws gcloud
  az psql mysql mongosh redis-cli dropdb prisma rails printenv receipts`);

/** These take the names of commands, and don't run them here. */
const NEVER_WRAP =
  wordSet(`echo printf man tldr help info which whereis type hash alias ls cd pushd mkdir rmdir touch stat file
  test [ [[ wc du tree grep egrep rg ag sed awk head tail less diff cp mv ln tee tar zip code vim open pgrep pkill killall ps
  brew apt apt-get apt-cache dpkg dnf yum apk pacman snap port pip3 gem go make just task systemctl service journalctl oc
  docker-compose nerdctl vagrant multipass heroku fly flyctl pytest jest vitest for export local readonly declare set`);

const WRAPPING_VERB = /^(?:exec|run|x|proxy|with|do|shell|develop|wrap)$/;
const COMMAND_OPTION = /^(?:-c|--command|--exec|--run)$/;

const isKnown = (word: string): boolean => /^\/|^[^/]*$/.test(word) && KNOWN_COMMANDS.has(programOf(word));

/** A known command counts after `--`, as the first operand, or after a verb such as `exec` and at most one more word. */
function ofUnknown(args: Value[], texts: string[]): Value[][] {
  const last = texts.findLastIndex(isKnown);
  const end = texts.indexOf("--");
  if (end >= 0 && end < last && !isKnown(texts[0] ?? "")) return [args.slice(end + 1)];
  const operands: string[] = [];
  for (const [at, text] of texts.entries()) {
    const isAnnounced = COMMAND_OPTION.test(texts[at - 1] ?? "");
    const isInPlace = operands.length === 0 || (operands.length <= 2 && WRAPPING_VERB.test(operands[0] ?? ""));
    const startsCommand = isKnown(text) || (at < last && isWrapper(text) && !WRAPPING_VERB.test(text));
    if (startsCommand && (isAnnounced || isInPlace)) return [args.slice(at)];
    if (isAnnounced && isKnown(text.split(" ", 1)[0] ?? "")) return [throughShell(joined(args.slice(at, at + 1), ""))];
    // The word after an option may be its value.
    if (!/^-|=|^\d/.test(text) && !texts[at - 1]?.startsWith("-")) operands.push(text);
  }
  return [];
}

export function sideCommandsOf(program: string, args: Value[], texts: string[]): Value[][] {
  if (program === "git") return ofGit(args, texts);
  if (program === "find") return ofFind(args, texts);
  if (program === "fd") return ofFd(args, texts);
  return KNOWN_COMMANDS.has(program) || NEVER_WRAP.has(program) || isWrapper(program) ? [] : ofUnknown(args, texts);
}
