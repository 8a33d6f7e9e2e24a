// What the exit status of a command line says about the checks in it. No I/O, so that a browser can run it.
import { type AndOr, type Command, forEachChild, type Pipeline, parse, type Statement, type SyntaxNode } from "unbash";
import { Budget, PastLimit } from "../policy/shell/budget.ts";
import { programRunBy } from "../policy/shell/interpreters.ts";
import { literal } from "../policy/shell/invocation.ts";
import { programOf, type Unwrapped, unwrap } from "../policy/shell/wrappers.ts";
import { wordSet } from "../policy/text.ts";
import { type CheckKind, kindOfCheck } from "./kinds.ts";

export interface Checks {
  kinds: CheckKind[];
  /** If it exits 0, every one of them ran and passed. */
  showsPass: boolean;
  /** If it does not, one of them failed or was never reached: nothing after them can have been the cause. */
  showsFailure: boolean;
}

interface Part extends Checks {
  fails: "never" | "maybe" | "always";
}

interface Options {
  errexit: boolean;
  pipefail: boolean;
}

const NEVER_FAILS = wordSet("true : echo printf set export tail tee cat sleep date");
/** These change what a later word means, or what the shell exits with. */
const REWRITES_SHELL = wordSet("alias trap exec return");
/** Wrappers that may not run their command, or do not exit with its status. */
const HIDING_WRAPPERS = wordSet("xargs parallel watch tmux screen setsid script");

const plain = (fails: Part["fails"]): Part => ({ kinds: [], showsPass: true, showsFailure: false, fails });

function hidden(parts: Part[]): Part {
  const kinds = parts.flatMap((part) => part.kinds);
  return { kinds, showsPass: kinds.length === 0, showsFailure: false, fails: "maybe" };
}

function and(first: Part, second: Part): Part {
  return {
    kinds: [...first.kinds, ...second.kinds],
    showsPass: first.showsPass && second.showsPass,
    showsFailure: second.showsFailure || (first.showsFailure && second.fails === "never"),
    fails: second.fails === "never" ? first.fails : second.fails,
  };
}

function or(first: Part, second: Part): Part {
  if (second.fails === "always" && second.kinds.length === 0) return first;
  const showsFailure = second.showsFailure || (first.showsFailure && second.fails !== "never");
  return { ...hidden([first, second]), showsFailure };
}

/** The status of `first` is thrown away. */
const then = (first: Part, second: Part): Part => and({ ...hidden([first]), fails: "never" }, second);

class Reader {
  /** Nothing can be told from the status. */
  isOpaque = false;
  readonly #budget = new Budget();

  text(command: string, options: Options): Part {
    this.#budget.parsing(command);
    const script = parse(command);
    this.isOpaque ||= Boolean(script.errors?.length);
    return this.#list(script.commands, options);
  }

  #node(node: SyntaxNode, options: Options): Part {
    if (node.type === "Command") return this.#command(node, options);
    if (node.type === "Pipeline") return this.#pipeline(node, options);
    if (node.type === "AndOr") return this.#andOr(node, options);
    if (node.type === "Redirected") return this.#node(node.command, options);
    if (node.type === "BraceGroup") return this.#list(node.body.commands, options);
    if (node.type === "Subshell") return this.#list(node.body.commands, { ...options });
    this.isOpaque ||= node.type === "Function";
    return hidden(this.#children(node, options));
  }

  #children(node: SyntaxNode, options: Options): Part[] {
    const parts: Part[] = [];
    if (node.type === "CommandExpansion" && node.script) return [this.#list(node.script.commands, { ...options })];
    forEachChild(node, (child) => void parts.push(this.#node(child, { ...options })));
    return parts;
  }

  #list(statements: readonly Statement[], options: Options): Part {
    let [whole, endsOnFailure] = [plain("never"), true];
    for (const { command, background } of statements) {
      const part = background ? hidden([this.#node(command, { ...options })]) : this.#node(command, options);
      whole = endsOnFailure ? and(whole, part) : then(whole, part);
      // Under `set -e` the shell goes on if any but the last command of an `&&` list fails.
      endsOnFailure = options.errexit && command.type !== "AndOr";
    }
    return whole;
  }

  #andOr({ commands, operators }: AndOr, options: Options): Part {
    // Inside such a list `set -e` has no effect.
    const inner = { ...options, errexit: false };
    const parts = commands.map((command) => this.#node(command, inner));
    const whole = parts.reduce((left, right, at) => (operators[at - 1] === "&&" ? and(left, right) : or(left, right)));
    options.pipefail &&= inner.pipefail;
    return whole;
  }

  #pipeline({ commands, prefixes }: Pipeline, options: Options): Part {
    const parts = commands.map((command) => this.#node(command, { ...options }));
    if (prefixes.some(({ type }) => type === "Negation")) return hidden(parts);
    return parts.reduce(options.pipefail ? and : then, plain("never"));
  }

  #command(node: Command, options: Options): Part {
    this.#budget.command();
    const words = [node.name, ...node.args].flatMap((word) => (word?.type === "Word" ? [literal(word.value)] : []));
    const command: Unwrapped = { words, elevated: false, folders: [], assignments: [] };
    let isHidden = false;
    do isHidden ||= HIDING_WRAPPERS.has(programOf(command.words[0]?.text ?? ""));
    while (unwrap(command, undefined));
    this.isOpaque ||= REWRITES_SHELL.has(words[0]?.text ?? "");
    const part = this.#program(command, options);
    return then(hidden(this.#children(node, options)), isHidden ? hidden([part]) : part);
  }

  #program({ words }: Unwrapped, options: Options): Part {
    const [name = "", ...args] = words.map(({ text }) => text);
    const program = programOf(name);
    const { isShell, code } = programRunBy(program, words.slice(1), args) ?? {};
    if (isShell && code) return this.text(code.text, setBy(args, { errexit: false, pipefail: false }));
    const kind = kindOfCheck(program, args);
    if (kind) return { kinds: [kind], showsPass: true, showsFailure: true, fails: "maybe" };
    if (program === "set") setBy(args, options);
    if (program === "false" || (program === "exit" && /^[1-9]\d?$/.test(args[0] ?? ""))) return plain("always");
    this.isOpaque ||= program === "exit";
    return plain(NEVER_FAILS.has(program) ? "never" : "maybe");
  }
}

/** Changes `options` as `set` or a shell would with these arguments. */
function setBy(args: string[], options: Options): Options {
  for (const [at, word] of args.entries()) {
    const isOn = (args[at - 1] ?? "").startsWith("-");
    if (word === "pipefail" || word === "errexit") options[word] = isOn;
    else if (/^[-+][a-z]*e[a-z]*$/.test(word)) options.errexit = word.startsWith("-");
  }
  return options;
}

/** `undefined` where the line has no check, or is past the limits of what is read. */
export function checksIn(command: string): Checks | undefined {
  try {
    const reader = new Reader();
    const { kinds, showsPass, showsFailure } = reader.text(command, { errexit: false, pipefail: false });
    const isClear = !reader.isOpaque;
    if (kinds.length === 0) return undefined;
    return { kinds: [...new Set(kinds)], showsPass: showsPass && isClear, showsFailure: showsFailure && isClear };
  } catch (error) {
    if (error instanceof PastLimit || error instanceof RangeError) return undefined;
    throw error;
  }
}
