import { JsonFile } from "./json-file.ts";
import type { SettingsFile } from "./settings-file.ts";
import { TomlFile } from "./toml-file.ts";

/** TOML or JSON, by the file's name. The JSON may have comments. */
export function openSettings(path: string): SettingsFile {
  return /\.toml$/i.test(path) ? new TomlFile(path) : new JsonFile(path, { comments: true });
}
