// What adapters share for reading a tool's name and arguments. A browser loads this too.
import type { JsonObject } from "../receipt/json.ts";
import type { Action } from "./model.ts";

/** The first of these members that is a string. */
export function textAt(input: JsonObject, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const value = input[key];
    if (typeof value === "string") return value;
  }
  return undefined;
}

/** Of a tool that is named `mcp__SERVER__TOOL`, as the proxy and several agents name them. */
export function mcpActionNamed(name: string): Action | undefined {
  if (!name.startsWith("mcp__")) return undefined;
  const [, server, ...tool] = name.split("__");
  return { kind: "mcp", server, tool: tool.join("__") };
}
