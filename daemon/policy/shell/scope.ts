import type { Value } from "./invocation.ts";

/** A shell's variables and folder. A subshell sees its parent's, and changes only its own. */
export class Scope {
  cwd: string;
  /** `$1` and on, where they are known. */
  positional: readonly Value[] | undefined;
  readonly #parent: Scope | undefined;
  #variables: Map<string, Value | undefined> | undefined;

  constructor(cwd: string, parent?: Scope) {
    this.cwd = cwd;
    this.positional = parent?.positional;
    this.#parent = parent;
  }

  subshell(): Scope {
    return new Scope(this.cwd, this);
  }

  get(name: string): Value | undefined {
    return this.#variables?.has(name) ? this.#variables.get(name) : this.#parent?.get(name);
  }

  set(name: string, value: Value | undefined): void {
    this.#variables ??= new Map();
    this.#variables.set(name, value);
  }
}
