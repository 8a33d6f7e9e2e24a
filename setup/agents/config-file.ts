import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { InputError } from "../../common/errors.ts";
import { readBytesIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import { parseConfig } from "../../daemon/config/parse.ts";
import type { Config } from "../../daemon/config/schema.ts";
import { isObject, type JsonObject } from "../../receipt/json.ts";

type Value = string | number | boolean;

const withoutBom = (text: string): string => text.replace(/^\uFEFF/, "");
const membersOf = (table: unknown): JsonObject => (isObject(table) ? table : {});

/** The ways to make the change, in a text that may spell the table as a header, with dots, or inline. */
function* candidates(text: string, table: string, key: string, value: Value): Generator<string> {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const literal = JSON.stringify(value);
  const at = ({ index, 0: found }: RegExpExecArray, replacement: string): string =>
    text.slice(0, index) + replacement + text.slice(index + found.length);
  const patterns: [RegExp, (found: RegExpExecArray) => string][] = [
    [new RegExp(`(${key}["']?[ \\t]*=[ \\t]*)[^\\s,}#]+`, "g"), (found) => found[1] + literal],
    [/^\uFEFF?[ \t]*\[.*/gm, (found) => `${found[0]}${lineEnd}${key} = ${literal}`],
    [
      /\r?\n?$(?![^])/g,
      (found) => `${text === "" ? "" : lineEnd + found[0]}[${table}]${lineEnd}${key} = ${literal}${lineEnd}`,
    ],
    [/^\uFEFF?/g, (found) => `${found[0]}${table}.${key} = ${literal}${lineEnd}`],
  ];
  for (const [pattern, replace] of patterns) {
    for (const found of text.matchAll(pattern)) yield at(found, replace(found));
  }
}

/** Plain objects, so that two tables compare by content. */
function tableOf(text: string): unknown {
  try {
    return structuredClone(parse(withoutBom(text)));
  } catch {
    return undefined;
  }
}

/** `config.toml`, changed only where it must be. An edit counts only if the result parses to what was meant. */
export class ConfigFile {
  text: string;
  values: Config;
  readonly #path: string;
  readonly #original: string;
  readonly #readOnly: boolean;

  /** Throws an `InputError` that names the place of a fault. */
  constructor(path: string, { readOnly = false } = {}) {
    this.#path = path;
    this.#readOnly = readOnly;
    this.#original = this.text = readBytesIfPresent(path)?.toString() ?? "";
    this.values = parseConfig(withoutBom(this.text), path);
  }

  set(table: string, key: string, value: Value): void {
    const all = membersOf(tableOf(this.text));
    const meant = { ...all, [table]: { ...membersOf(all[table]), [key]: value } };
    const text = [...candidates(this.text, table, key, value)].find((one) => isDeepStrictEqual(tableOf(one), meant));
    if (text === undefined || this.#readOnly) {
      const who = this.#readOnly ? "as root" : "yourself";
      throw new InputError(
        `Set ${key} = ${JSON.stringify(value)} under [${table}] in ${this.#path} ${who}, then try again.`,
      );
    }
    this.text = text;
    this.values = parseConfig(withoutBom(text), this.#path);
  }

  async save(): Promise<void> {
    if (this.text !== this.#original) await updateFile(this.#path, this.text);
  }
}
