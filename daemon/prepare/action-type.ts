// An event in the taxonomy of the receipt format.

import type { Event } from "../../hosts/model.ts";
import type { ActionType } from "../../receipt/taxonomy.ts";
import type { ActionKind } from "../../receipt/types.ts";

/** An MCP server chooses its tools' names, so these say nothing about what they do. */
const BY_KIND: Record<ActionKind, ActionType> = {
  shell: "system.command.execute",
  read: "filesystem.file.read",
  write: "filesystem.file.modify",
  fetch: "system.browser.navigate",
  search: "data.api.read",
  subagent: "system.application.launch",
  mcp: "unknown",
  other: "unknown",
};

const BY_DAEMON_EVENT = new Map<string, ActionType>([
  ["gap", "dev.tool-receipts.chain.gap"],
  ["break", "dev.tool-receipts.chain.break"],
  ["forget", "dev.tool-receipts.details.forget"],
  ["expire", "dev.tool-receipts.details.forget"],
  ["key-rotation", "dev.tool-receipts.key.rotate"],
  ["policy-change", "system.settings.modify"],
]);

export function actionTypeOf({ channel, name, role, actions: [action] = [] }: Event): ActionType {
  if (channel === "daemon") return BY_DAEMON_EVENT.get(name) ?? "dev.tool-receipts.daemon.event";
  if (channel === "workspace") return "dev.tool-receipts.workspace.look";
  if (!action) return role === "settings-change" ? "system.settings.modify" : "dev.tool-receipts.session.event";
  if (action.kind === "write" && action.effect === "create") return "filesystem.file.create";
  return action.kind === "read" && action.only === "names" ? "filesystem.directory.list" : BY_KIND[action.kind];
}
