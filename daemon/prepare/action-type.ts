import type { Event } from "../../hosts/model.ts";
import { isObject } from "../../receipt/json.ts";
import type { ActionType } from "../../receipt/taxonomy.ts";

const BY_TOOL = new Map<string, ActionType>([
  ["Bash", "system.command.execute"],
  ["PowerShell", "system.command.execute"],
  ["Monitor", "system.command.execute"],
  ["Read", "filesystem.file.read"],
  ["Grep", "filesystem.file.read"],
  ["Glob", "filesystem.directory.list"],
  ["Write", "filesystem.file.modify"],
  ["Edit", "filesystem.file.modify"],
  ["MultiEdit", "filesystem.file.modify"],
  ["NotebookEdit", "filesystem.file.modify"],
  ["WebFetch", "system.browser.navigate"],
  ["WebSearch", "data.api.read"],
  ["Agent", "system.application.launch"],
  ["Task", "system.application.launch"],
]);

const BY_DAEMON_EVENT = new Map<string, ActionType>([
  ["gap", "dev.tool-receipts.chain.gap"],
  ["break", "dev.tool-receipts.chain.break"],
  ["forget", "dev.tool-receipts.details.forget"],
  ["key-rotation", "dev.tool-receipts.key.rotate"],
  ["policy-change", "system.settings.modify"],
]);

export function actionTypeOf({ channel, name, tool, output }: Event): ActionType {
  if (channel === "daemon") return BY_DAEMON_EVENT.get(name) ?? "dev.tool-receipts.daemon.event";
  if (tool === undefined) return name === "ConfigChange" ? "system.settings.modify" : "dev.tool-receipts.session.event";
  if (tool === "Write" && isObject(output) && output.type === "create") return "filesystem.file.create";
  // An MCP server chooses its tools' names, so these say nothing about what they do.
  return (channel === "mcp" ? undefined : BY_TOOL.get(tool)) ?? "unknown";
}

export function isBuiltInTool(tool: string): boolean {
  return BY_TOOL.has(tool);
}

export function isMcpCall({ channel, tool }: Pick<Event, "channel" | "tool">): boolean {
  return channel === "mcp" || tool?.startsWith("mcp__") === true;
}
