/** Each has its `commands/NAME.ts`. */
export const COMMAND_NAMES = [
  "approve",
  "backup",
  "blame",
  "bundle",
  "checkpoint",
  "daemon",
  "demo",
  "diff",
  "doctor",
  "export",
  "fleet",
  "forget",
  "import",
  "key",
  "lessons",
  "list",
  "mcp",
  "policy",
  "reconcile",
  "replay",
  "report",
  "run",
  "secrets",
  "session",
  "setup",
  "show",
  "tools",
  "trust",
  "ui",
  "verify",
  "watch",
];

export function isCommand(word: string | undefined): word is string {
  return word !== undefined && COMMAND_NAMES.includes(word);
}
