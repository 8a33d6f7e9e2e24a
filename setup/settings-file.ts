import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError } from "../common/errors.ts";
import { readBytesIfPresent } from "../common/files.ts";
import { updateFile } from "../common/replace-file.ts";
import { addMember, removeMember, replaceValue, spliceFirstItems } from "./json-edits.ts";

const BOM = "\uFEFF";

/** The file can't be understood, and has been left as it is. */
export class SettingsError extends InputError {}

export interface SettingsOptions {
  /** Whether the program that reads the file takes comments and trailing commas. */
  comments?: boolean;
}

/** A JSON file of the user's. Edits keep its layout, BOM and line ends; `save` keeps its link, mode and owner. */
export class SettingsFile {
  readonly path: string;
  readonly #comments: boolean;
  readonly #bom: string;
  readonly #original: string;
  #text: string;
  #root: Node;

  /** A missing or blank file is an empty object. Throws a `SettingsError` that names the place of a fault. */
  constructor(path: string, options: SettingsOptions = {}) {
    this.path = path;
    this.#comments = options.comments ?? false;
    const bytes = readBytesIfPresent(path) ?? Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new SettingsError(`${path} is not UTF-8 text. Save it as UTF-8, then try again.`);
    const text = bytes.toString();
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#original = this.#text = text.trim() === "" ? "{}\n" : text.slice(this.#bom.length);
    this.#root = this.#parse();
  }

  get text(): string {
    return this.#text;
  }

  get changed(): boolean {
    return this.#text !== this.#original;
  }

  /** The value at `path`, or undefined. */
  get(path: JSONPath = []): unknown {
    const node = this.#find(path);
    return node && structuredClone(getNodeValue(node));
  }

  /** Creates the objects on the way that are missing. */
  set(path: JSONPath, value: unknown): void {
    const node = this.#find(path);
    const key = String(path.at(-1));
    if (node) {
      if (!isDeepStrictEqual(this.get(path), value)) this.#update(replaceValue(this.#text, node, value));
      return;
    }
    const parent = this.#find(path.slice(0, -1));
    if (parent) this.#update(addMember(this.#text, this.#expect(parent, "object"), value, key));
    else this.set(path.slice(0, -1), { [key]: value });
  }

  /** Adds a last item to the array at `path`, which is created if missing. */
  append(path: JSONPath, value: unknown): void {
    const node = this.#find(path);
    if (node) this.#update(addMember(this.#text, this.#expect(node, "array"), value));
    else this.set(path, [value]);
  }

  /** Puts `items` in place of the first `count` of the array at `path`. The others keep their layout and comments. */
  spliceFirst(path: JSONPath, count: number, items: string[]): void {
    const node = this.#find(path);
    if (node) this.#update(spliceFirstItems(this.#text, this.#expect(node, "array"), count, items));
    else this.set(path, items);
  }

  /** The text of the value at `path`, as it is written. */
  textAt(path: JSONPath): string | undefined {
    const node = this.#find(path);
    return node && this.#text.slice(node.offset, node.offset + node.length);
  }

  remove(path: JSONPath): void {
    const node = this.#find(path);
    const member = node?.parent?.type === "property" ? node.parent : node;
    if (member?.parent) this.#update(removeMember(this.#text, member.parent, member));
  }

  /** Removes `path`, and each object or array around it that this leaves empty. */
  prune(path: JSONPath): void {
    if (path.length === 0 || !this.#find(path)) return;
    this.remove(path);
    const parent = path.slice(0, -1);
    if (this.#find(parent)?.children?.length === 0) this.prune(parent);
  }

  /** Returns whether there was anything to write. */
  async save(): Promise<boolean> {
    return this.changed && (await updateFile(this.path, this.#bom + this.#text));
  }

  #update(text: string): void {
    this.#text = text;
    this.#root = this.#parse();
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const options = { disallowComments: !this.#comments, allowTrailingComma: this.#comments };
    const root = parseTree(this.#text, errors, options);
    const [error] = errors;
    if (error) {
      const words = printParseErrorCode(error.error).replaceAll(/\B[A-Z]/g, " $&");
      throw this.#faultAt(error.offset, `not valid JSON (${words.toLowerCase()})`);
    }
    if (!root) throw this.#faultAt(0, "expected an object");
    return this.#expect(root, "object");
  }

  #find(path: JSONPath): Node | undefined {
    let node: Node | undefined = this.#root;
    for (const step of path) node = node && this.#child(node, step);
    return node;
  }

  #child(node: Node, step: string | number): Node | undefined {
    if (typeof step === "number") return node.type === "array" ? node.children?.[step] : undefined;
    if (node.type !== "object") return undefined;
    const [property, twin] = (node.children ?? []).filter(({ children }) => children?.[0]?.value === step);
    if (twin) throw this.#faultAt(twin.offset, `"${step}" is there twice`);
    return property?.children?.[1];
  }

  #expect(node: Node, type: "object" | "array"): Node {
    if (node.type !== type) throw this.#faultAt(node.offset, `expected an ${type}`);
    return node;
  }

  #faultAt(offset: number, fault: string): SettingsError {
    const lines = this.#text.slice(0, offset).split("\n");
    const place = `${this.path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    return new SettingsError(`${place}: ${fault}. The file was not changed. Correct it, then try again.`);
  }
}
