// Follows one simple command: through its wrappers, and into the function, script or inner shell that it runs.
import type { SyntaxNode } from "unbash";
import { LIMITS } from "../limits.ts";
import { resolvePath } from "../places.ts";
import { byName } from "../text.ts";
import { type Budget, PastLimit, WORD_COST } from "./budget.ts";
import { IN_PLACE, isShellScript, type Program, programRunBy } from "./interpreters.ts";
import { type Invocation, joined, literal, producersOf, type Value, type Write } from "./invocation.ts";
import { outputOf } from "./output.ts";
import type { Scope } from "./scope.ts";
import { sideCommandsOf } from "./side-commands.ts";
import { programOf, type Unwrapped, unwrap } from "./wrappers.ts";

/** What a command takes over from the commands around it. */
export interface Frame {
  scope: Scope;
  stdin?: Value;
  parent?: Invocation;
  elevated: boolean;
  captured: boolean;
}

export interface Streams {
  stdin: Value | undefined;
  reads: string[];
  writes: Write[];
}

export interface Shell {
  readonly frame: Frame;
  readonly budget: Budget;
  readonly invocations: Invocation[];
  /** The text of the files that the command line has written so far. */
  readonly files: Map<string, Value>;
  readonly functions: ReadonlyMap<string, SyntaxNode>;
  inherited(name: string): Value | undefined;

  unknown(from: readonly Invocation[]): Value;
  within(changes: Partial<Frame>, run: () => Value): Value;
  run(node: SyntaxNode): Value;
  runText(text: string): Value;
}

const operandsOf = ({ args }: Invocation): string[] => args.filter((word) => !/^-./.test(word));

function changeFolder(shell: Shell, invocation: Invocation): void {
  const { scope } = shell.frame;
  const [target = shell.inherited("HOME")?.text ?? "$HOME"] =
    invocation.program === "popd" ? ["-"] : operandsOf(invocation);
  const next = target === "-" ? (scope.get("OLDPWD")?.text ?? "$OLDPWD") : resolvePath(scope.cwd, target);
  if (next.length > LIMITS.folderLength) throw new PastLimit("it changes into too deep a folder");
  scope.set("OLDPWD", literal(scope.cwd));
  scope.cwd = next;
}

/** The commands that change the shell itself. */
const BUILT_INS = byName<(shell: Shell, invocation: Invocation) => void>({
  "cd pushd popd": changeFolder,
  "read mapfile": (shell, invocation) => {
    for (const name of operandsOf(invocation)) shell.frame.scope.set(name, shell.unknown([invocation]));
  },
  unset: ({ frame }, invocation) => {
    for (const name of operandsOf(invocation)) frame.scope.set(name, literal(""));
  },
  shift: ({ frame: { scope } }, { args }) => {
    scope.positional = scope.positional?.slice(Number(args[0] ?? 1));
  },
});

/** Notes what an interpreter runs, and follows it where that is shell text. */
function interpret(shell: Shell, invocation: Invocation, program: Program, scope: Scope): Value | undefined {
  const { file, isShell, positional } = program;
  if (file !== undefined) invocation.script = resolvePath(invocation.cwd, file);
  else if (!program.code) invocation.script = invocation.reads[0];
  const code = program.code ?? (invocation.script ? shell.files.get(invocation.script) : invocation.stdin);
  if (!code) return undefined;
  invocation.code = { ...code, isShell };
  if (!isShell || /^\$\{\w+\}\s*$/.test(code.text)) return undefined;

  const inPlace = IN_PLACE.has(invocation.program);
  const inner = inPlace ? shell.frame.scope : scope.subshell();
  if (!inPlace) [inner.cwd, inner.positional] = [invocation.cwd, positional];
  const stdin = code === invocation.stdin ? undefined : invocation.stdin;
  const frame = { scope: inner, stdin, parent: invocation, elevated: invocation.elevated };
  return shell.within(frame, () => shell.runText(code.text));
}

function callFunction(shell: Shell, body: SyntaxNode, invocation: Invocation, args: Value[]): Value {
  const { scope } = shell.frame;
  const outer = scope.positional;
  scope.positional = args;
  const output = shell.within({ stdin: invocation.stdin, parent: invocation }, () => shell.run(body));
  scope.positional = outer;
  return output;
}

/** What the commands that `invocation` runs in turn print. */
function follow(shell: Shell, invocation: Invocation, command: Unwrapped, isWrapped: boolean): Value | undefined {
  const [name, ...args] = command.words;
  const body = isWrapped ? undefined : shell.functions.get(name?.text ?? "");
  if (body) return callFunction(shell, body, invocation, args);

  const scope = command.assignments.length > 0 ? shell.frame.scope.subshell() : shell.frame.scope;
  for (const { text, from } of command.assignments) {
    scope.set(text.slice(0, text.indexOf("=")), { text: text.slice(text.indexOf("=") + 1), from });
  }
  const program = programRunBy(invocation.program, args, invocation.args);
  if (program) return interpret(shell, invocation, program, scope);
  if (name?.text.includes("/")) {
    const path = resolvePath(invocation.cwd, name.text);
    const isShell = isShellScript(path, shell.files.get(path)?.text ?? "");
    return interpret(shell, invocation, { isShell, file: path, positional: args }, scope);
  }
  // `$(curl …)` on its own runs what it fetches.
  if (name && name.from.length > 0) invocation.code = { ...name, isShell: true };
  BUILT_INS.get(invocation.program)?.(shell, invocation);

  const outputs = sideCommandsOf(invocation.program, args, invocation.args).map((words) =>
    shell.within({ parent: invocation, elevated: invocation.elevated }, () =>
      runWords(shell, words, { stdin: invocation.stdin, reads: [], writes: [] }),
    ),
  );
  return outputs.length > 0 ? joined(outputs, "") : undefined;
}

function write(shell: Shell, writes: Write[], output: Value): void {
  for (const { path, append } of writes) {
    const before = append ? shell.files.get(path) : undefined;
    shell.budget.text(before?.from.length ?? 0);
    shell.files.set(path, before ? joined([before, output], "") : output);
  }
}

/** Returns what the command prints. `settings` are the assignments before it. */
export function runWords(
  shell: Shell,
  words: Value[],
  { stdin, reads, writes }: Streams,
  settings: Value[] = [],
): Value {
  const { scope, parent, elevated, captured } = shell.frame;
  const line = words.map(({ text }) => text).join(" ");
  const command: Unwrapped = { words, elevated, folders: [], assignments: [] };
  do
    shell.budget.text(
      line.length + command.words.length * WORD_COST + (stdin?.text.length ?? 0) + (stdin?.from.length ?? 0),
    );
  while (unwrap(command, stdin));

  const [name = "", ...args] = command.words.map(({ text }) => text);
  const before =
    command.words === words
      ? settings
      : settings.concat(words.slice(0, Math.max(words.indexOf(command.words[0] ?? literal("")), 0)));
  const cwd = command.folders.reduce(resolvePath, scope.cwd);
  const invocation: Invocation = {
    program: programOf(name),
    args,
    line,
    prefix: before.length > 0 ? `${joined(before, " ").text} ${name}` : name,
    cwd,
    // An outer shell may have expanded a word that its inner one takes for plain text.
    from: producersOf(parent?.code && line.includes("${") ? [...command.words, parent.code] : command.words),
    stdin,
    reads,
    writes,
    elevated: command.elevated,
    captured,
    parent,
    output: undefined,
    code: undefined,
    script: undefined,
  };
  shell.invocations.push(invocation);
  const inner = follow(shell, invocation, command, command.words !== words);
  invocation.output = outputOf(invocation, (path) => shell.files.get(resolvePath(cwd, path))?.text);

  const from = inner ? [invocation, ...inner.from] : [invocation];
  const text = invocation.output ?? inner?.text;
  const output = text === undefined ? shell.unknown(from) : { text, from };
  shell.budget.text(output.text.length);
  if (inner && writes.length > 0) {
    // What an inner command prints is known only now, so a `cat` after it does the writing.
    invocation.writes = [];
    return runWords(shell, [literal("cat")], { stdin: output, reads: [], writes });
  }
  if (invocation.program === "tee") {
    const append = args.includes("-a") || args.includes("--append");
    invocation.writes = writes.concat(operandsOf(invocation).map((path) => ({ path: resolvePath(cwd, path), append })));
  }
  write(shell, invocation.writes, output);
  return output;
}
