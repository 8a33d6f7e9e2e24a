// Makes an agent's `describe` from a table of its tools.
import { isObject, type Json, type JsonObject } from "../receipt/json.ts";
import type { Action, Host } from "./model.ts";

export interface Tool {
  /** The arguments that say what happened, with spaces between them. The rest is content, and is only digested. */
  keeps: string;
  /** Default: something that no rule is about. */
  does?: (input: JsonObject, output: Json | undefined) => Action | Action[];
}

const NO_ARGUMENTS: ReadonlySet<string> = new Set();

/** Of an MCP tool every argument is kept, and of a tool that is not in the table none. */
export function describerOf(
  tools: Record<string, Tool>,
  mcpActionOf: (name: string) => Action | undefined,
): Host["describe"] {
  const table = new Map(
    Object.entries(tools).map(([name, { keeps, does }]) => [name, { does, kept: new Set(keeps.split(" ")) }]),
  );
  return (name, input, output) => {
    const tool = table.get(name);
    const mcp = tool ? undefined : mcpActionOf(name);
    if (mcp) return { actions: [mcp] };
    const actions = [tool?.does?.(isObject(input) ? input : {}, output) ?? []].flat();
    return { actions: actions.length > 0 ? actions : [{ kind: "other" }], keptArguments: tool?.kept ?? NO_ARGUMENTS };
  };
}

/** An input that is no object would be kept whole, whatever it holds. */
export function asArguments(input: Json | undefined): Json | undefined {
  return input === undefined || isObject(input) ? input : { input };
}
