// What adapters share for reading a tool's name and arguments. A browser loads this too.
import { isObject, type Json, type JsonObject } from "../receipt/json.ts";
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

export function objectIn(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** Of a message or a result, which is a string or a list of parts. */
export function textIn(content: Json | undefined): string {
  if (typeof content === "string") return content;
  return objectsIn(content)
    .flatMap(({ text }) => (typeof text === "string" ? text : []))
    .join("\n");
}

/** Of a tool that is named SERVER, `separator`, TOOL. Either may hold the separator too, and then the server is not known. */
export function mcpActionJoinedBy(separator: string, name: string): Action | undefined {
  const [server, ...tool] = name.split(separator);
  if (tool.length === 0) return undefined;
  return { kind: "mcp", server: tool.length === 1 ? server : undefined, tool: tool.join(separator) };
}
