import type { RiskLevel, Runtime } from "./types.ts";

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

export interface Risk {
  level: RiskLevel;
  reason?: string;
}

const LEVELS: readonly RiskLevel[] = ["low", "medium", "high", "critical"];

/** The first of those that are highest. */
export function highestOf(risks: Risk[]): Risk {
  return risks.reduce((one, other) => (LEVELS.indexOf(other.level) > LEVELS.indexOf(one.level) ? other : one));
}

/** What the gate found. The format lets that raise a receipt's risk, and lets nothing lower it. */
export function riskOfFacts({ verdict, egress = [] }: Pick<Runtime, "verdict" | "egress">): Risk[] {
  const risks: Risk[] = [];
  if (verdict?.decision === "deny") risks.push({ level: "critical", reason: `the rule ${verdict.rule} denies it` });
  if (verdict?.decision === "ask") risks.push({ level: "high", reason: `the rule ${verdict.rule} asks about it` });
  if (egress.some((name) => name !== "network" && name !== "push"))
    risks.push({ level: "high", reason: "what it sends is hard to take back" });
  return risks;
}

export function riskToSign(type: ActionType, runtime: Pick<Runtime, "verdict" | "egress">): RiskLevel {
  return highestOf([{ level: RISK_OF_ACTION[type] }, ...riskOfFacts(runtime)]).level;
}
