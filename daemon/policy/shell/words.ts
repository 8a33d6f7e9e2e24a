// Expanding a word as far as the command line itself tells.
import type { ParameterExpansionPart, ProcessSubstitutionPart, SyntaxNode, Word, WordPart } from "unbash";
import type { Budget } from "./budget.ts";
import { type Invocation, joined, literal, producersOf, type Value } from "./invocation.ts";
import type { Scope } from "./scope.ts";

export type Substitution = Pick<ProcessSubstitutionPart, "text" | "script">;

/** What expanding needs from the shell that it is done for. */
export interface Expander {
  scope: Scope;
  budget: Budget;
  /** A variable that the command line has not set. */
  inherited(name: string): Value | undefined;
  /** What stands for a variable that is not known at all. */
  producerOf(name: string): Invocation;
  substitute(substitution: Substitution): Value;
  /** The path that stands for `<(…)` or `>(…)`. */
  substituteProcess(part: ProcessSubstitutionPart): Value;
  /** Follows the substitutions inside a node whose own value is of no use. */
  search(node: SyntaxNode): void;
}

function variable(name: string, shell: Expander): Value | undefined {
  const { positional } = shell.scope;
  if (name === "@" || name === "*") return positional && { ...joined(positional, " "), items: positional };
  if (/^[1-9]/.test(name)) return positional && (positional[Number(name) - 1] ?? literal(""));
  return shell.scope.get(name) ?? shell.inherited(name);
}

function unknownVariable(name: string, shell: Expander, text = `\${${name}}`): Value {
  return { text, from: [shell.producerOf(name)] };
}

function parameter(part: ParameterExpansionPart, shell: Expander): Value {
  const { parameter: name, operation, prefix, index } = part;
  const value = variable(name, shell);
  if (operation?.type === "Default" && !prefix && !index) {
    const fallback = expandWhole(operation.operand, shell);
    if (operation.operator.endsWith("+")) return fallback;
    // An unknown variable is taken to be unset, unless the fallback is empty and so tells nothing.
    if (value?.text) return value;
    return operation.operator.endsWith("?") || fallback.text === ""
      ? (value ?? unknownVariable(name, shell))
      : fallback;
  }
  shell.search(part);
  // The first few characters of a secret are how one checks that it is set.
  if (prefix || /^\$\{\w+:0?:(?:\d|1[0-2])\}$/.test(part.text)) return literal(part.text);
  if (!value) return unknownVariable(name, shell);
  if (operation) return { text: `\${${name}}`, from: value.from };
  return index && /^\d+$/.test(index.text) ? (value.items?.[Number(index.text)] ?? value) : value;
}

function partValue(part: WordPart, shell: Expander): Value {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return literal(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, shell);
    case "SimpleExpansion":
      return variable(part.text.slice(1), shell) ?? unknownVariable(part.text.slice(1), shell);
    case "ParameterExpansion":
      return parameter(part, shell);
    case "CommandExpansion":
      return shell.substitute(part);
    case "ProcessSubstitution":
      return shell.substituteProcess(part);
    default:
      shell.search(part);
      return literal(part.type === "ArithmeticExpansion" ? "0" : part.text);
  }
}

function paidFor(part: WordPart, shell: Expander): Value {
  const value = partValue(part, shell);
  shell.budget.text(value.text.length + value.from.length);
  return value;
}

export function expandParts(parts: readonly WordPart[], shell: Expander): Value {
  return joined(
    parts.map((part) => paidFor(part, shell)),
    "",
  );
}

function withHome(word: Word, value: Value, shell: Expander): Value {
  // Bash expands it after the sign in a word that looks like an assignment too, as in `of=~/a`.
  if (!/^(?:\w+=)?~/.test(word.text)) return value;
  const home = variable("HOME", shell)?.text ?? "~";
  const text = value.text.replace(/(?<=^|^\w+=)~(\w*)(?=\/|$)/, (_, user) =>
    user === "" ? home : user === "root" ? "/root" : `/home/${user}`,
  );
  return { ...value, text };
}

/** As the value of an assignment or a redirection, which is not split. */
export function expandWhole(word: Word, shell: Expander): Value {
  shell.budget.text(word.text.length);
  return withHome(word, word.parts ? expandParts(word.parts, shell) : literal(word.value), shell);
}

const SPLIT_PARTS = new Set(["SimpleExpansion", "ParameterExpansion", "CommandExpansion"]);
/** No argument can hold this character. */
const BREAK = "\0";

/** As a command's arguments: one word may become several, or none. */
export function expandFields(word: Word, shell: Expander): Value[] {
  const { parts } = word;
  if (!parts) return [expandWhole(word, shell)];
  const values: Value[] = [];
  let texts = [""];
  let isSplit = false;
  for (const part of parts) {
    const value = paidFor(part, shell);
    if (value.items && parts.length === 1 && /^"\$(?:@|\{@\}|\{\w+\[@\]\})"$/.test(part.text)) return [...value.items];
    values.push(value);
    const splits = SPLIT_PARTS.has(part.type);
    isSplit ||= splits;
    const text = splits ? value.text.replace(/\s+/g, BREAK) : value.text;
    const choices =
      part.type === "BraceExpansion" && /^\{[^{}]*,[^{}]*\}$/.test(text) ? text.slice(1, -1).split(",") : [text];
    shell.budget.text(texts.length * choices.length * (choices.length > 1 ? word.text.length : 1));
    texts =
      choices.length === 1
        ? texts.map((start) => start + text)
        : texts.flatMap((start) => choices.map((choice) => start + choice));
  }
  const from = producersOf(values);
  const fields = isSplit ? texts.join(BREAK).split(BREAK).filter(Boolean) : texts;
  return fields.map((text) => withHome(word, { text, from }, shell));
}
