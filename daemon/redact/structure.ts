import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { findPasswordArguments } from "./commands.ts";
import { readAuthorization, readCookies } from "./headers.ts";
import { SECRET_DATA } from "./kubernetes.ts";
import { nameFromHints, nameFromLabels } from "./labels.ts";
import { LIMITS } from "./limits.ts";
import { MASK_OPENING, mask } from "./mask.ts";
import { isDescriptive, memberName, type SecretName, secretName } from "./names.ts";
import { JWK_PRIVATE_MEMBERS } from "./private-keys.ts";
import { looksGenerated } from "./randomness.ts";
import { Scan, type Span } from "./scan.ts";
import { isSecretData, isSecretNumber } from "./secret-values.ts";

/** What a walk needs from the redactor. */
export interface TextRedactor {
  /** Masks `known` and whatever else the text holds. */
  text(text: string, path: string, known?: Span[]): string;
  /** Whether a key holds nothing to mask. */
  isHarmlessKey(key: string): boolean;
  report(kind: string, value: string, path: string): void;
}

const JWK_PRIVATE: SecretName = { kind: "private-key", confidence: "certain", plain: "" };
/** A vendor may give the header for its key any name, so it is treated as a bare `key`. */
const VENDOR_HEADER: SecretName = { kind: "token", confidence: "possible", plain: "", vague: true };
const ARGUMENTS = new Set(["args", "arguments", "argv"]);
const isFlag = (item: string): boolean => item.startsWith("-") && /^--?[A-Za-z][\w-]{1,64}$/.test(item);

const below = (path: string, key: string | number): string => (path === "" ? `${key}` : `${path}.${key}`);

/** The secret part of a string that stands under a secret name. */
function spansUnder(name: SecretName, text: string): Span[] {
  const scan = new Scan(text);
  if (name.kind === "cookie") readCookies(scan, 0, true);
  else if (readAuthorization(scan, 0, name) === undefined) {
    if (name.vague ? looksGenerated(text) : isSecretData(text, name)) scan.add(0, text.trimEnd().length, name.kind);
  }
  return scan.spans;
}

/** The class that an object's other members give to this one: labels, JSON Web Keys and Secrets. */
function nameFromSiblings(object: JsonObject, key: string): SecretName | null {
  if (key.length <= 2) return JWK_PRIVATE_MEMBERS.includes(key) && typeof object.kty === "string" ? JWK_PRIVATE : null;
  if (key === "data" || key === "stringData") return object.kind === "Secret" ? SECRET_DATA : null;
  if (key[1] === "-" && /^x/i.test(key) && !secretName(key)) return isDescriptive(key) ? null : VENDOR_HEADER;
  return nameFromLabels(object, key) ?? nameFromHints(object, key);
}

/** One pass over a JSON value, which copies only what it changes. */
export class Walk {
  readonly #redactor: TextRedactor;

  constructor(redactor: TextRedactor) {
    this.#redactor = redactor;
  }

  value(value: Json, path: string, name: SecretName | null): Json {
    if (typeof value === "string") return this.#redactor.text(value, path, name ? spansUnder(name, value) : undefined);
    if (Array.isArray(value)) return this.#array(value, path, name, "");
    if (isObject(value)) return this.#object(value, path, name);
    if (typeof value !== "number" || !name || !isSecretNumber(`${value}`, name)) return value;
    this.#redactor.report(name.kind, `${value}`, path);
    return mask(name.kind);
  }

  /** An array may be a command's arguments, or a header's name and value. */
  #array(array: Json[], path: string, name: SecretName | null, program: string): Json[] {
    let copy: Json[] | undefined;
    const words = array.slice(0, LIMITS.arguments).map((item) => (typeof item === "string" ? item : ""));
    const passwords = findPasswordArguments([program, ...words]);
    let announced: SecretName | null = null;
    for (const [index, item] of array.entries()) {
      const isText = typeof item === "string";
      const offset = passwords.get(index + 1) ?? -1;
      const itemName = (isText && isFlag(item) ? null : announced) ?? name;
      const redacted =
        isText && offset >= 0
          ? this.#redactor.text(item, below(path, index), [
              { start: offset, end: item.length, kind: "password", value: item.slice(offset) },
            ])
          : this.value(item, below(path, index), itemName);
      announced = isText ? announcedBy(item, index === 0 && array.length === 2) : null;
      if (Object.is(redacted, item)) continue;
      copy ??= [...array];
      copy[index] = redacted;
    }
    return copy ?? array;
  }

  #object(object: JsonObject, path: string, outer: SecretName | null): JsonObject {
    const keys = Object.keys(object);
    let changed: Map<string, [key: string, value: Json]> | undefined;
    for (const key of keys) {
      const member = object[key];
      if (member === undefined) continue;
      const newKey = this.#redactor.isHarmlessKey(key) ? key : this.#redactor.text(key, path);
      const name = newKey === key && !key.includes(MASK_OPENING) ? memberName(key, outer) : outer;
      const program = Array.isArray(member) && ARGUMENTS.has(key) && (object.command ?? object.cmd ?? object.program);
      const redacted =
        Array.isArray(member) && typeof program === "string"
          ? this.#array(member, below(path, key), name, program)
          : this.value(member, below(path, newKey), nameFromSiblings(object, key) ?? name);
      if (newKey === key && Object.is(redacted, member)) continue;
      changed ??= new Map();
      changed.set(key, [newKey, redacted]);
    }
    return changed ? withChanges(object, keys, changed) : object;
  }
}

/** The class of what follows a flag, or the first of a pair. The pair may be a mere list of names. */
function announcedBy(item: string, opensPair: boolean): SecretName | null {
  if (isFlag(item)) return secretName(item);
  const name = opensPair && /^[\w-]{3,64}$/.test(item) ? secretName(item) : null;
  return name?.confidence === "certain" ? { ...name, confidence: "likely" } : name;
}

/** Keys that were masked alike are numbered, so that no member is lost. `fromEntries` keeps `__proto__` as data. */
function withChanges(object: JsonObject, keys: string[], changed: Map<string, [string, Json]>): JsonObject {
  const taken = new Set(keys);
  const counts = new Map<string, number>();
  return Object.fromEntries(
    keys.map((key) => {
      const [newKey, value] = changed.get(key) ?? [key, object[key]];
      if (newKey === key) return [key, value];
      let count = counts.get(newKey) ?? 1;
      let unique = newKey;
      while (taken.has(unique)) unique = `${newKey}#${++count}`;
      counts.set(newKey, count);
      taken.add(unique);
      return [unique, value];
    }),
  );
}
