/** Text that a command is given or prints. What can't be known stays in it as `$NAME`. */
export interface Value {
  text: string;
  /** The commands whose output went into it. A variable of the environment counts as one: see `VARIABLE`. */
  from: readonly Invocation[];
  /** The members of an array. */
  items?: readonly Value[];
}

export interface Write {
  path: string;
  append: boolean;
}

/** One program that a command line would run, with its wrappers taken off and its words expanded. */
export interface Invocation {
  /** Without its folder, and in lower case, since macOS finds a program in any. */
  program: string;
  args: string[];
  /** All of its words, wrappers included. */
  line: string;
  /** The variables that are set for it, its wrappers, and its name as it was given. */
  prefix: string;
  cwd: string;
  /** The commands whose output went into its words. */
  from: readonly Invocation[];
  stdin?: Value;
  /** The files of its redirections. */
  reads: string[];
  writes: Write[];
  /** What it prints, where that follows from the command line alone. */
  output?: string;
  /** It runs as another user, through sudo or the like. */
  elevated: boolean;
  /** Its output goes into a pipe or a substitution, and not to the agent. */
  captured: boolean;
  /** The shell, `eval` or function that runs it. */
  parent?: Invocation;
  /** The text that it runs as a program. */
  code?: Value & { isShell: boolean };
  /** The file that it runs as a program. */
  script?: string;
}

const NO_COMMANDS: readonly Invocation[] = [];

export const literal = (text: string): Value => ({ text, from: NO_COMMANDS });

export function producersOf(values: readonly Value[]): readonly Invocation[] {
  let producers: Set<Invocation> | undefined;
  for (const { from } of values)
    for (const producer of from) producers = (producers ?? new Set<Invocation>()).add(producer);
  return producers ? [...producers] : NO_COMMANDS;
}

export function joined(values: readonly Value[], separator: string): Value {
  const [first] = values;
  if (first && values.length === 1) return first;
  return { text: values.map(({ text }) => text).join(separator), from: producersOf(values) };
}

/** The program that stands for a variable whose value the command line does not give. Its argument is the name. */
export const VARIABLE = "$";

/** Stands for output that can't be known. */
export const UNKNOWN = "$__";

export function invocationOf(program: string, args: string[], cwd: string): Invocation {
  const line = [program, ...args].join(" ");
  return {
    program,
    args,
    line,
    prefix: program,
    cwd,
    from: NO_COMMANDS,
    reads: [],
    writes: [],
    elevated: false,
    captured: false,
  };
}

/** Whether the agent sees what it prints. */
export const isShown = ({ captured, writes }: Invocation): boolean => !captured && writes.length === 0;
