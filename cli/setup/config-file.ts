import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { parseConfig } from "../../daemon/config/parse.ts";
import { InputError } from "../../daemon/errors.ts";
import { isObject } from "../../receipt/json.ts";
import { readIfPresent } from "./replace-file.ts";

type Value = string | number;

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
    return structuredClone(parse(text.replace(/^\uFEFF/, "")));
  } catch {
    return undefined;
  }
}

/** `config.toml`, changed only where it must be. An edit counts only if the result parses to what was meant. */
export class ConfigFile {
  readonly path: string;
  text: string;

  /** Throws an `InputError` that names the place of a fault. */
  constructor(path: string) {
    this.path = path;
    this.text = readIfPresent(path)?.toString() ?? "";
    parseConfig(this.text.replace(/^\uFEFF/, ""), path);
  }

  get(table: string, key: string): unknown {
    const all = tableOf(this.text);
    const values = isObject(all) ? all[table] : undefined;
    return isObject(values) ? values[key] : undefined;
  }

  set(table: string, key: string, value: Value): void {
    const all = tableOf(this.text);
    if (!isObject(all) || this.get(table, key) === value) return;
    const values = all[table];
    const meant = { ...all, [table]: { ...(isObject(values) ? values : {}), [key]: value } };
    for (const text of candidates(this.text, table, key, value)) {
      if (!isDeepStrictEqual(tableOf(text), meant)) continue;
      this.text = text;
      return;
    }
    throw new InputError(`Set ${table}.${key} = ${JSON.stringify(value)} in ${this.path} yourself, then try again.`);
  }
}
