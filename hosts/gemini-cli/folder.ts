import { homedir } from "node:os";
import { resolve } from "node:path";

export function geminiFolder(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
}
