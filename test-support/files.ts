import { readdirSync } from "node:fs";
import { join } from "node:path";

/** The project's own files under `folder` whose names fit. */
export function filesIn(folder: string, name: RegExp): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory() && !/^(\.|node_modules$|dist$)/.test(entry.name))
      return filesIn(join(folder, entry.name), name);
    return name.test(entry.name) ? [join(folder, entry.name)] : [];
  });
}
