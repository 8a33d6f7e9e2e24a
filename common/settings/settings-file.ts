import { isUtf8 } from "node:buffer";
import { InputError } from "../errors.ts";
import { readBytesIfPresent } from "../files.ts";
import { updateFile } from "../replace-file.ts";

const BOM = "\uFEFF";

/** The keys and indexes that lead to a value. */
export type SettingPath = (string | number)[];

/** The file can't be understood, and has been left as it is. */
export class SettingsError extends InputError {}

/** A file of the user's. Edits keep its layout, BOM and line ends; `save` keeps its link, mode and owner. */
export abstract class SettingsFile {
  readonly path: string;
  text: string;
  readonly #bom: string;
  readonly #original: string;

  /** A missing or blank file counts as `blank`. */
  constructor(path: string, blank: string) {
    this.path = path;
    const bytes = readBytesIfPresent(path) ?? Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new SettingsError(`${path} is not UTF-8 text. Save it as UTF-8, then try again.`);
    const text = bytes.toString();
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#original = this.text = text.trim() === "" ? blank : text.slice(this.#bom.length);
  }

  /** The value at `path`, or undefined. */
  abstract get(path: SettingPath): unknown;
  /** The text of the value at `path`, as it is written. */
  abstract textAt(path: SettingPath): string | undefined;
  abstract set(path: SettingPath, value: string): void;
  /** Puts `items` in place of the first `count` of the array at `path`. The others keep their layout and comments. */
  abstract spliceFirst(path: SettingPath, count: number, items: string[]): void;
  abstract remove(path: SettingPath): void;

  /** Returns whether there was anything to write. */
  async save(): Promise<boolean> {
    return this.text !== this.#original && (await updateFile(this.path, this.#bom + this.text));
  }

  protected faultAt(line: number, column: number, fault: string): SettingsError {
    const advice = "The file was not changed. Correct it, then try again.";
    return new SettingsError(`${this.path}:${line}:${column}: ${fault}. ${advice}`);
  }
}
