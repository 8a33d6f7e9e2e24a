import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { InputError } from "../../common/errors.ts";
import { readIfPresent } from "../../common/files.ts";
import { type Config, configSchema } from "./schema.ts";

/** Throws an `InputError` that names the place. It never quotes a line, which might hold a secret. */
export function parseToml<Schema extends z.ZodType>(schema: Schema, text: string, path: string): z.infer<Schema> {
  let table: unknown;
  try {
    table = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new InputError(`${path}, line ${error.line}, column ${error.column}: ${error.message.split("\n", 1)[0]}.`);
  }
  const result = schema.safeParse(table);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path: keys, message }) => `${keys.join(".") || "top level"}: ${message}`);
  throw new InputError(`${path}: ${problems.join("; ")}.`);
}

export function parseConfig(text: string, path: string): Config {
  return parseToml(configSchema, text, path);
}

/** The defaults where there is no file. */
export function readConfig(path: string): Config {
  return parseConfig(readIfPresent(path) ?? "", path);
}
