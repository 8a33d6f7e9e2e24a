import { readFileSync, rmSync } from "node:fs";
import * as z from "zod";
import { InputError } from "../../common/errors.ts";
import { readIfPresent } from "../../common/files.ts";
import { builtFile } from "../../common/package.ts";
import { updateFile } from "../../common/replace-file.ts";
import type { HookFile, NewHook, StoredHook } from "../hook-file.ts";

const HEADING = "// Written by `receipts setup opencode`, which replaces any edit.";
const HOOKS = /^const HOOKS = (\[$.*?^\]);$/ms;

const hooksSchema = z.array(
  z.object({
    event: z.string(),
    timeoutSeconds: z.number(),
    words: z.array(z.string()),
    onFailure: z.enum(["block", "run"]).optional(),
  }),
);

function hooksInText(text: string): NewHook[] {
  try {
    return hooksSchema.parse(JSON.parse(HOOKS.exec(text)?.[1] ?? ""));
  } catch {
    return [];
  }
}

/** Our plugin, with the hooks that it runs written above it. It needs no other file, so it outlasts the package. */
export class PluginFile implements HookFile {
  readonly path: string;
  #text: string;

  constructor(path: string) {
    this.path = path;
    this.#text = readIfPresent(path) ?? "";
    if (this.#text.trim() !== "" && !this.#text.includes(HEADING)) {
      throw new InputError(`${path} was not written by setup. Give it another name, then try again.`);
    }
  }

  /** Whether it has been edited, or is another version's. */
  get isAltered(): boolean {
    return this.#text !== "" && this.#text !== this.contentWith(hooksInText(this.#text));
  }

  hooks(): StoredHook[] {
    return hooksInText(this.#text).map((hook) => ({ ...hook, file: this.path, isPartial: false }));
  }

  emptyParts(): string[] {
    return [];
  }

  putOurs(hooks: NewHook[]): void {
    this.#text = this.contentWith(hooks);
  }

  save(): Promise<boolean> {
    return updateFile(this.path, this.#text);
  }

  async removeOurs(): Promise<void> {
    if (this.#text !== "") rmSync(this.path);
    this.#text = "";
  }

  contentWith(hooks: NewHook[]): string {
    const rows = hooksSchema.parse(hooks).map((hook) => `  ${JSON.stringify(hook)}`);
    const plugin = readFileSync(builtFile("hosts/opencode/plugin.js"), "utf8");
    return `${HEADING}\nconst HOOKS = [\n${rows.join(",\n")}\n];\n\n${plugin}`;
  }
}
