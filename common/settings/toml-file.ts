import type { Node } from "jsonc-parser";
import { parse, TomlError } from "smol-toml";
import { lineEndOf, splice, spliceFirstItems } from "./json-edits.ts";
import { type SettingPath, SettingsError, SettingsFile } from "./settings-file.ts";

const STRING = String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?!"")(?:\\.|[^"\\\n])*"|'(?!'')[^'\n]*'`;
const COMMENT = "#.*$";
const STRING_OR_COMMENT = new RegExp(`(${STRING})|${COMMENT}`, "gm");
const STRINGS = String.raw`\[(?:${STRING}|${COMMENT}|[\s,])*\]`;
/** Strings and comments are matched too, so that an `=` inside one is passed over. */
const ASSIGNMENT = new RegExp(String.raw`${STRING}|${COMMENT}|(=[ \t]*)(${STRING}|${STRINGS})`, "gm");
/** What leads up to a value: the end of the line or member before it, and its key. */
const LEAD = /(\r?\n|[{,]|^)([^{,\n]*)$/;

function valueAt(root: unknown, path: SettingPath): unknown {
  let value = root;
  for (const step of path) value = Object.getOwnPropertyDescriptor(value ?? {}, step)?.value;
  return value;
}

/** A TOML file whose strings, and arrays of strings, can be edited, however it spells the tables around them. */
export class TomlFile extends SettingsFile {
  #values: unknown;

  /** Throws a `SettingsError` that names the place of a fault. */
  constructor(path: string) {
    super(path, "");
    this.#update(this.text);
  }

  get(path: SettingPath): unknown {
    return structuredClone(valueAt(this.#values, path));
  }

  textAt(path: SettingPath): string | undefined {
    if (this.get(path) === undefined) return undefined;
    const { offset, length } = this.#find(path);
    return this.text.slice(offset, offset + length);
  }

  /** Replaces a string that is there, in its own kind of quotes if they can hold the new one. */
  set(path: SettingPath, value: string): void {
    const { offset, length } = this.#find(path);
    const isLiteral = this.text[offset] === "'" && !/['\p{Cc}]/u.test(value);
    this.#update(splice(this.text, offset, offset + length, isLiteral ? `'${value}'` : JSON.stringify(value)));
  }

  /** An array that is missing is added after the first string of its table. */
  spliceFirst(path: SettingPath, count: number, items: string[]): void {
    if (this.get(path) !== undefined) return this.#update(spliceFirstItems(this.text, this.#find(path), count, items));
    const table = path.slice(0, -1);
    const [sibling = ""] = Object.entries(this.get(table) ?? {}).find(([, value]) => typeof value === "string") ?? [];
    const { offset, length } = this.#find([...table, sibling]);
    const [, before = "", key = ""] = LEAD.exec(this.text.slice(0, offset)) ?? [];
    const lineEnd = lineEndOf(this.text);
    const newKey = splice(key, key.lastIndexOf(sibling), key.lastIndexOf(sibling) + sibling.length, `${path.at(-1)}`);
    const array = `[${lineEnd}${items.map((item) => `  ${JSON.stringify(item)}`).join(`,${lineEnd}`)}${lineEnd}]`;
    const member = (/[{,]/.test(before) ? "," : lineEnd) + newKey + array;
    this.#update(splice(this.text, offset + length, offset + length, member));
  }

  remove(path: SettingPath): void {
    const { offset, length } = this.#find(path);
    const [lead = "", before] = LEAD.exec(this.text.slice(0, offset)) ?? [];
    if (before !== "{") this.#update(splice(this.text, offset - lead.length, offset + length, ""));
  }

  /** The parser gives no places, so it is given the text with each value's place written where the value was. */
  #find(path: SettingPath): Node {
    const marked = this.text.replaceAll(ASSIGNMENT, (found, equals?: string, value = "", at = 0) =>
      equals === undefined ? found : `= "${at + equals.length} ${value.length}"`,
    );
    const place = valueAt(parse(marked, { integersAsBigInt: "asNeeded" }), path);
    if (typeof place !== "string") throw new SettingsError(`${path.join(".")} in ${this.path} can't be edited.`);
    const [offset = 0, length = 0] = place.split(" ").map(Number);
    const children = [...this.text.slice(offset, offset + length).matchAll(STRING_OR_COMMENT)]
      .filter(([, string]) => string !== undefined)
      .map(({ 0: string, index }): Node => ({ type: "string", offset: offset + index, length: string.length }));
    return { type: "array", offset, length, children };
  }

  #update(text: string): void {
    try {
      this.#values = parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      throw error instanceof TomlError ? this.faultAt(error.line, error.column, "not valid TOML") : error;
    }
    this.text = text;
  }
}
