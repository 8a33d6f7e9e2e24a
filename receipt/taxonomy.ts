import type { RiskLevel } from "./types.ts";

/** The action types that this project writes, with their default risk. Those of our own have a reverse-domain prefix. */
export const RISK_OF_ACTION = {
  "filesystem.file.create": "low",
  "filesystem.file.read": "low",
  "filesystem.file.modify": "medium",
  "filesystem.directory.list": "low",
  "system.application.launch": "low",
  "system.settings.modify": "high",
  "system.command.execute": "high",
  "system.browser.navigate": "low",
  "data.api.read": "low",
  "dev.tool-receipts.session.event": "low",
  "dev.tool-receipts.daemon.event": "low",
  "dev.tool-receipts.workspace.look": "low",
  "dev.tool-receipts.chain.gap": "high",
  "dev.tool-receipts.chain.break": "critical",
  "dev.tool-receipts.details.forget": "high",
  "dev.tool-receipts.key.rotate": "high",
  unknown: "medium",
} as const satisfies Record<string, RiskLevel>;

export type ActionType = keyof typeof RISK_OF_ACTION;

export function actionTypeNamed(name: string): ActionType {
  return Object.hasOwn(RISK_OF_ACTION, name) ? (name as ActionType) : "unknown";
}
