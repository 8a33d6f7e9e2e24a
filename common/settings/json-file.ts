import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { addMember, removeMember, replaceValue, spliceFirstItems } from "./json-edits.ts";
import { type SettingPath, type SettingsError, SettingsFile } from "./settings-file.ts";

export interface JsonOptions {
  /** Whether the program that reads the file takes comments and trailing commas. */
  comments?: boolean;
}

export class JsonFile extends SettingsFile {
  readonly #comments: boolean;
  #root: Node;

  /** A missing or blank file is an empty object. Throws a `SettingsError` that names the place of a fault. */
  constructor(path: string, options: JsonOptions = {}) {
    super(path, "{}\n");
    this.#comments = options.comments ?? false;
    this.#root = this.#parse();
  }

  get(path: SettingPath = []): unknown {
    const node = this.#find(path);
    return node && structuredClone(getNodeValue(node));
  }

  /** Creates the objects on the way that are missing. */
  set(path: SettingPath, value: unknown): void {
    const node = this.#find(path);
    const key = String(path.at(-1));
    if (node) {
      if (!isDeepStrictEqual(this.get(path), value)) this.#update(replaceValue(this.text, node, value));
      return;
    }
    const parent = this.#find(path.slice(0, -1));
    if (parent) this.#update(addMember(this.text, this.#expect(parent, "object"), value, key));
    else this.set(path.slice(0, -1), { [key]: value });
  }

  /** Adds a last item to the array at `path`, which is created if missing. */
  append(path: SettingPath, value: unknown): void {
    const node = this.#find(path);
    if (node) this.#update(addMember(this.text, this.#expect(node, "array"), value));
    else this.set(path, [value]);
  }

  spliceFirst(path: SettingPath, count: number, items: string[]): void {
    const node = this.#find(path);
    if (node) this.#update(spliceFirstItems(this.text, this.#expect(node, "array"), count, items));
    else this.set(path, items);
  }

  textAt(path: SettingPath): string | undefined {
    const node = this.#find(path);
    return node && this.text.slice(node.offset, node.offset + node.length);
  }

  remove(path: SettingPath): void {
    const node = this.#find(path);
    const member = node?.parent?.type === "property" ? node.parent : node;
    if (member?.parent) this.#update(removeMember(this.text, member.parent, member));
  }

  #update(text: string): void {
    this.text = text;
    this.#root = this.#parse();
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const options = { disallowComments: !this.#comments, allowTrailingComma: this.#comments };
    const root = parseTree(this.text, errors, options);
    const [error] = errors;
    if (error) {
      const words = printParseErrorCode(error.error).replaceAll(/\B[A-Z]/g, " $&");
      throw this.#faultAtOffset(error.offset, `not valid JSON (${words.toLowerCase()})`);
    }
    if (!root) throw this.#faultAtOffset(0, "expected an object");
    return this.#expect(root, "object");
  }

  #find(path: SettingPath): Node | undefined {
    let node: Node | undefined = this.#root;
    for (const step of path) node = node && this.#child(node, step);
    return node;
  }

  #child(node: Node, step: string | number): Node | undefined {
    if (typeof step === "number") return node.type === "array" ? node.children?.[step] : undefined;
    if (node.type !== "object") return undefined;
    const [property, twin] = (node.children ?? []).filter(({ children }) => children?.[0]?.value === step);
    if (twin) throw this.#faultAtOffset(twin.offset, `"${step}" is there twice`);
    return property?.children?.[1];
  }

  #expect(node: Node, type: "object" | "array"): Node {
    if (node.type !== type) throw this.#faultAtOffset(node.offset, `expected an ${type}`);
    return node;
  }

  #faultAtOffset(offset: number, fault: string): SettingsError {
    const lines = this.text.slice(0, offset).split("\n");
    return this.faultAt(lines.length, (lines.at(-1)?.length ?? 0) + 1, fault);
  }
}
