// The JSON in which most agents keep hooks: `{"hooks": {EVENT: [ENTRY]}}`, or with `{"matcher", "hooks": [ENTRY]}`
// groups in place of the entries.
import { existsSync, lstatSync, rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { JsonFile, type JsonOptions } from "../common/settings/json-file.ts";
import type { SettingPath } from "../common/settings/settings-file.ts";
import { splitShellWords } from "../common/shell-words.ts";
import { isObject, type JsonObject } from "../receipt/json.ts";
import { type HookFile, isOurs, type NewHook, type StoredHook } from "./hook-file.ts";

export interface HookLayout extends JsonOptions {
  hasGroups: boolean;
  /** Members that the file must have beside `hooks`. */
  preamble?: JsonObject;
  entryOf: (hook: NewHook) => JsonObject;
}

export interface JsonHook extends StoredHook {
  entry: JsonObject;
  place: SettingPath;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textsOf = (value: unknown): string[] => listOf(value).filter((item) => typeof item === "string");

function wordsOf({ exec, command, bash, args }: JsonObject): string[] {
  const [line = ""] = textsOf([exec, command, bash]);
  return exec === undefined && args === undefined ? splitShellWords(line) : [line, ...textsOf(args)];
}

function httpOf({ url, allowedEnvVars }: JsonObject): StoredHook["http"] {
  return typeof url === "string" ? { url, tokenVariable: textsOf(allowedEnvVars)[0] ?? "" } : undefined;
}

export class JsonHookFile implements HookFile {
  readonly path: string;
  readonly settings: JsonFile;
  readonly #layout: HookLayout;

  constructor(path: string, layout: HookLayout) {
    this.path = path;
    this.settings = new JsonFile(path, layout);
    this.#layout = layout;
  }

  hooks(): JsonHook[] {
    return this.#events().flatMap((event) =>
      listOf(this.settings.get(["hooks", event])).flatMap((item, at) => {
        if (!isObject(item)) return [];
        const hookOf = (entry: JsonObject, ...inner: SettingPath): JsonHook => {
          const isPartial = Boolean((item.matcher && item.matcher !== "*") || entry.async || entry.if);
          const place = ["hooks", event, at, ...inner];
          return { event, words: wordsOf(entry), http: httpOf(entry), file: this.path, isPartial, entry, place };
        };
        if (!this.#layout.hasGroups) return [hookOf(item)];
        return listOf(item.hooks).flatMap((entry, index) => (isObject(entry) ? [hookOf(entry, "hooks", index)] : []));
      }),
    );
  }

  emptyParts(): string[] {
    if (!existsSync(this.path)) return [];
    const places = [[], ["hooks"], ...this.#events().map((event) => ["hooks", event])];
    const preamble = Object.keys(this.#layout.preamble ?? {}).filter((key) => this.settings.get([key]) !== undefined);
    return [...places.filter((place) => this.#isEmpty(place)).map((place) => place.join(".")), ...preamble];
  }

  /** An event whose hooks are right already is not touched. */
  putOurs(hooks: NewHook[], isOwn = isOurs): void {
    for (const [key, value] of Object.entries(this.#layout.preamble ?? {})) {
      if (this.settings.get([key]) === undefined) this.settings.set([key], value);
    }
    const ours = this.hooks().filter(isOwn);
    for (const event of new Set([...hooks, ...ours].map((hook) => hook.event))) {
      const wanted = hooks.filter((hook) => hook.event === event);
      const present = ours.filter((hook) => hook.event === event);
      const whole = present.map(({ entry, isPartial }) => (isPartial ? undefined : entry));
      if (!isDeepStrictEqual(whole, wanted.map(this.#layout.entryOf))) this.#replace(event, present, wanted);
    }
  }

  save(): Promise<boolean> {
    return this.settings.save();
  }

  async removeOurs(keptEmpty: string[], isOwn = isOurs): Promise<void> {
    const ours = this.hooks().filter(isOwn);
    if (ours.length === 0) return;
    this.#takeOut(ours);
    const isSpare = (place: string[]): boolean => this.#isEmpty(place) && !keptEmpty.includes(place.join("."));
    for (const place of [...ours.map(({ event }) => ["hooks", event]), ["hooks"]]) {
      if (isSpare(place)) this.settings.remove(place);
    }
    for (const key of this.hooks().length === 0 ? Object.keys(this.#layout.preamble ?? {}) : []) {
      if (!keptEmpty.includes(key)) this.settings.remove([key]);
    }
    await this.save();
    if (isSpare([]) && !lstatSync(this.path).isSymbolicLink()) rmSync(this.path);
  }

  contentWith(hooks: NewHook[]): JsonObject {
    const lists = hooks.map(({ event }) => [event, this.#itemsOf(hooks.filter((hook) => hook.event === event))]);
    return { ...this.#layout.preamble, hooks: Object.fromEntries(lists) };
  }

  #events(): string[] {
    const hooks = this.settings.get(["hooks"]);
    return isObject(hooks) ? Object.keys(hooks) : [];
  }

  #isEmpty(place: SettingPath): boolean {
    const value = this.settings.get(place);
    return typeof value === "object" && value !== null && Object.keys(value).length === 0;
  }

  #itemsOf(hooks: NewHook[]): JsonObject[] {
    const entries = hooks.map(this.#layout.entryOf);
    return this.#layout.hasGroups && entries.length > 0 ? [{ hooks: entries }] : entries;
  }

  /** A group of ours stays where it is: an agent may know the hooks that the user trusts by their places. */
  #replace(event: string, present: JsonHook[], wanted: NewHook[]): void {
    const items = this.#itemsOf(wanted);
    const group = present[0]?.place.slice(0, 3);
    const onlyOurs = { hooks: present.map(({ entry }) => entry) };
    if (group && items[0] && isDeepStrictEqual(this.settings.get(group), onlyOurs)) {
      return this.settings.set(group, items[0]);
    }
    this.#takeOut(present);
    for (const item of items) this.settings.append(["hooks", event], item);
  }

  #takeOut(hooks: JsonHook[]): void {
    for (const { place } of hooks.toReversed()) {
      this.settings.remove(place);
      if (this.#layout.hasGroups && this.#isEmpty(place.slice(0, -1))) this.settings.remove(place.slice(0, -2));
    }
  }
}
