import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

export function isOnPath(program: string, path = process.env.PATH ?? ""): boolean {
  return path.split(delimiter).some((folder) => isAbsolute(folder) && existsSync(join(folder, program)));
}
