// Follows the syntax of a command line: lists, pipes, loops, redirections and substitutions.
import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type ProcessSubstitutionPart,
  parse,
  type Redirection,
  type SyntaxNode,
} from "unbash";
import { LIMITS } from "../limits.ts";
import { resolvePath } from "../places.ts";
import { Budget, NODE_COST, PastLimit, TOO_DEEP } from "./budget.ts";
import { type Frame, runWords, type Shell, type Streams } from "./commands.ts";
import { type Invocation, invocationOf, joined, literal, UNKNOWN, VARIABLE, type Value } from "./invocation.ts";
import { Scope } from "./scope.ts";
import { type Expander, expandFields, expandParts, expandWhole, type Substitution } from "./words.ts";

export interface Reading {
  /** In the order that they would run. */
  invocations: Invocation[];
  /** Why some of the command line was not read. */
  problem?: string;
}

const NOTHING = literal("");

/** The shell of macOS has patterns that Bash can't parse. The qualifiers `e` and `+` run code, and are left to fail. */
function withoutZsh(text: string): string {
  return text
    .replace(/(?<=[*?/][\w.*?\]}-]{0,32})\((?:#q)?[a-df-zA-Z\d.,/@^*=[\]:-]{1,24}\)(?=[\s;|&)]|$)/g, "")
    .replace(
      /(?<=[\w/.*-])\(([\w.*-]{1,32}(?:\|[\w.*-]{1,32}){1,16})\)/g,
      (_, list) => `{${list.replaceAll("|", ",")}}`,
    )
    .replace(/<\d{0,9}-\d{0,9}>/g, "*")
    .replace(/\$\{\([^()]{1,16}\)/g, "${")
    .replace(/(?<= )=\(/g, "<(");
}

class Walk implements Shell, Expander {
  readonly invocations: Invocation[] = [];
  readonly files = new Map<string, Value>();
  readonly functions = new Map<string, SyntaxNode>();
  readonly budget: Budget;
  problem: string | undefined;
  frame: Frame;
  readonly #environment: Readonly<Record<string, string>>;
  /** Output that can't be known, by the name that stands for it. An inner shell finds its origin again here. */
  readonly #unknowns = new Map<string, Value>();
  readonly #variables = new Map<string, Invocation>();
  #depth = 0;

  constructor(cwd: string, environment: Readonly<Record<string, string>>, budget: Budget) {
    this.budget = budget;
    this.frame = { scope: new Scope(cwd), stdin: undefined, parent: undefined, elevated: false, captured: false };
    this.#environment = environment;
  }

  get scope(): Scope {
    return this.frame.scope;
  }

  inherited(name: string): Value | undefined {
    if (name === "PWD") return literal(this.scope.cwd);
    return Object.hasOwn(this.#environment, name) ? literal(this.#environment[name] ?? "") : this.#unknowns.get(name);
  }

  producerOf(name: string): Invocation {
    const producer = this.#variables.get(name) ?? invocationOf(VARIABLE, [name], "");
    this.#variables.set(name, producer);
    return producer;
  }

  unknown(from: readonly Invocation[]): Value {
    const value = { text: `${UNKNOWN}${this.#unknowns.size}_`, from };
    this.#unknowns.set(value.text.slice(1), value);
    return { text: `\${${value.text.slice(1)}}`, from };
  }

  within(changes: Partial<Frame>, run: () => Value): Value {
    if (++this.#depth > LIMITS.depth) throw new PastLimit(TOO_DEEP);
    const outer = this.frame;
    const {
      scope = outer.scope,
      parent = outer.parent,
      elevated = outer.elevated,
      captured = outer.captured,
    } = changes;
    this.frame = { scope, stdin: "stdin" in changes ? changes.stdin : outer.stdin, parent, elevated, captured };
    const value = run();
    this.frame = outer;
    this.#depth -= 1;
    return value;
  }

  substitute(substitution: Substitution): Value {
    this.budget.parsing(substitution.text.slice(2));
    const { script } = substitution;
    if (!script) throw new PastLimit(TOO_DEEP);
    const { text, from } = this.within({ scope: this.scope.subshell(), captured: true }, () => this.run(script));
    return { text: text.trimEnd(), from };
  }

  substituteProcess(part: ProcessSubstitutionPart): Value {
    const value = this.substitute(part);
    const path = `/dev/fd/${63 + this.files.size}`;
    this.files.set(path, value);
    return { text: path, from: part.operator === "<" ? value.from : [] };
  }

  search(node: SyntaxNode): void {
    forEachChild(node, (child) => void this.run(child));
  }

  runText(text: string): Value {
    this.budget.parsing(text);
    const script = parse(text);
    if (!script.errors?.length) return this.run(script);
    this.budget.parsing(text);
    return this.run(parse(withoutZsh(text)));
  }

  /** Returns what the node prints. Every branch is taken, since any may be. */
  run(node: SyntaxNode): Value {
    this.budget.text(NODE_COST);
    switch (node.type) {
      case "Command":
        return this.#command(node);
      case "Statement":
        return this.run(node.command);
      case "Pipeline":
        return this.#pipeline(node.commands);
      case "Subshell":
        return this.within({ scope: this.scope.subshell() }, () => this.run(node.body));
      case "Redirected":
        return this.#redirected(node.command, this.#streams(node.redirects));
      case "For":
        return this.#loop(node);
      case "Function":
        this.functions.set(node.name.value, node.body);
        return NOTHING;
      case "CommandExpansion":
      case "ArithmeticCommandExpansion":
      case "ProcessSubstitution":
        this.substitute(node);
        return NOTHING;
      case "Script":
        this.problem ??= node.errors?.[0] && "it is not valid Bash";
        return this.#children(node);
      default:
        return this.#children(node);
    }
  }

  #children(node: SyntaxNode): Value {
    const outputs: Value[] = [];
    forEachChild(node, (child) => void outputs.push(this.run(child)));
    return joined(outputs, "");
  }

  #pipeline(commands: readonly SyntaxNode[]): Value {
    let { stdin } = this.frame;
    for (const [at, command] of commands.entries()) {
      const captured = this.frame.captured || at < commands.length - 1;
      const scope = commands.length > 1 ? this.scope.subshell() : this.scope;
      stdin = this.within({ scope, stdin, captured }, () => this.run(command));
    }
    return stdin ?? NOTHING;
  }

  #loop({ name, wordlist, body }: For): Value {
    const values = wordlist?.flatMap((word) => expandFields(word, this)) ?? this.scope.positional ?? [];
    // Loops inside loops multiply, so once many commands are read each is followed only once.
    const followed = values.slice(0, this.budget.commands < LIMITS.commands / 4 ? LIMITS.loopValues : 1);
    const turns = values.length > 0 && followed.length === values.length ? followed : [...followed, undefined];
    const outputs = turns.map((value) => {
      this.scope.set(name.value, value);
      return this.run(body);
    });
    return joined(outputs, "");
  }

  /** The redirections of a block are those of a `cat` before it, and of one after it. */
  #redirected(block: SyntaxNode, { stdin, reads, writes }: Streams): Value {
    const cat = [literal("cat")];
    const feed = (): Value => runWords(this, cat, { stdin, reads, writes: [] });
    const input = reads.length > 0 ? this.within({ captured: true }, feed) : stdin;
    const output = this.within({ stdin: input }, () => this.run(block));
    return writes.length > 0 ? runWords(this, cat, { stdin: output, reads: [], writes }) : output;
  }

  #streams(redirects: readonly Redirection[]): Streams {
    const streams: Streams = { stdin: this.frame.stdin, reads: [], writes: [] };
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        const { parts, text } = redirect.body;
        streams.stdin = parts ? expandParts(parts, this) : literal(text);
        continue;
      }
      const target = redirect.target ? expandWhole(redirect.target, this) : NOTHING;
      const { operator } = redirect;
      if (operator === "<<<") streams.stdin = target;
      else if (target.text !== "/dev/null" && !(operator.endsWith("&") && /^[\d-]*$/.test(target.text))) {
        const path = resolvePath(this.scope.cwd, target.text);
        if (operator.startsWith("<")) {
          streams.reads.push(path);
          streams.stdin = this.files.get(path);
        } else streams.writes.push({ path, append: operator.endsWith(">>") });
      }
    }
    return streams;
  }

  #assign({ name, value, append }: Assignment, scope: Scope): Value {
    const before = (append && scope.get(name)) || NOTHING;
    const items = value.type === "ArrayValue" && value.elements.flatMap((word) => expandFields(word, this));
    const all = items ? (before.items ?? []).concat(items) : undefined;
    const now =
      value.type === "Word"
        ? joined([before, expandWhole(value, this)], "")
        : { ...joined(all ?? [], " "), items: all };
    this.budget.text(now.text.length);
    scope.set(name, now);
    return { text: `${name}=${now.text}`, from: now.from };
  }

  #command({ name, prefix, args, redirects }: Command): Value {
    this.budget.command();
    const words = name ? expandFields(name, this) : [];
    for (const arg of args) {
      if (arg.type === "Assignment") words.push(this.#assign(arg, this.scope));
      else for (const field of expandFields(arg, this)) words.push(field);
    }
    const streams = this.#streams(redirects);
    const scope = name && prefix.length > 0 ? this.scope.subshell() : this.scope;
    const settings = prefix.flatMap((item) => (item.type === "Assignment" ? this.#assign(item, scope) : []));
    // `> file` empties it, and `$(< file)` prints it.
    if (words.length === 0 && redirects.length > 0) words.push(literal(streams.reads.length > 0 ? "cat" : "true"));
    if (words.length === 0) return NOTHING;
    const run = (): Value => runWords(this, words, streams, settings);
    return scope === this.scope ? run() : this.within({ scope }, run);
  }
}

/** The programs that a Bash command line would run. Nothing is run, and no file is read. */
export function readCommand(
  text: string,
  cwd: string,
  environment: Readonly<Record<string, string>> = {},
  budget = new Budget(),
): Reading {
  if (text.length > LIMITS.commandLength) return { invocations: [], problem: "it is too long" };
  const walk = new Walk(cwd, environment, budget);
  try {
    walk.runText(text);
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
    walk.problem = error instanceof PastLimit ? error.message : TOO_DEEP;
  }
  return { invocations: walk.invocations, problem: walk.problem };
}
