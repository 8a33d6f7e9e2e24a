const NO_OPTIONS: ReadonlySet<string> = new Set();

/** A program's arguments, read as getopt would. */
export class Arguments {
  readonly operands: string[] = [];
  /** Where each operand stands among the arguments. */
  readonly places: number[] = [];
  readonly #options: [name: string, value: string | undefined][] = [];

  /** `valued` are the options that take a value. Reading stops at the operand after `operandLimit` others. */
  constructor(args: readonly string[], valued = NO_OPTIONS, operandLimit = Number.POSITIVE_INFINITY) {
    let onlyOperands = false;
    for (let at = 0; at < args.length && this.operands.length <= operandLimit; at += 1) {
      const word = args[at] ?? "";
      if (onlyOperands || word.length < 2 || !word.startsWith("-")) {
        this.operands.push(word);
        this.places.push(at);
      } else if (word === "--") onlyOperands = true;
      else if (valued.has(word)) this.#options.push([word, args[++at]]);
      else if (word.startsWith("--")) {
        const sign = word.indexOf("=");
        this.#options.push(sign < 0 ? [word, undefined] : [word.slice(0, sign), word.slice(sign + 1)]);
      } else at += this.#readCluster(word, args[at + 1], valued);
    }
  }

  has(...names: string[]): boolean {
    return this.#options.some(([name]) => names.includes(name));
  }

  values(...names: string[]): string[] {
    return this.#options.flatMap(([name, value]) => (value !== undefined && names.includes(name) ? [value] : []));
  }

  /** Returns how many further words it took. */
  #readCluster(word: string, next: string | undefined, valued: ReadonlySet<string>): number {
    for (let at = 1; at < word.length; at += 1) {
      const name = `-${word[at]}`;
      if (!valued.has(name)) {
        this.#options.push([name, undefined]);
        continue;
      }
      const isLast = at === word.length - 1;
      this.#options.push([name, isLast ? next : word.slice(at + 1)]);
      return isLast ? 1 : 0;
    }
    return 0;
  }
}

/** Git and GNU programs take any start of a long option that is the start of no other. `known` has no dashes. */
export function withWholeOptions(args: string[], known: ReadonlySet<string>): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((word, at) => {
    const [, start, value] = (at < end && /^--([\w-]+)(=.*)?$/s.exec(word)) || [];
    const options = start === undefined || known.has(start) ? [] : [...known].filter((name) => name.startsWith(start));
    return options.length === 1 ? `--${options[0]}${value ?? ""}` : word;
  });
}
