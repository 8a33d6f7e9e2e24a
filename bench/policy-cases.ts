// The lines of a file of cases for the gate, as the hook events of Claude Code. Three forms are read:
//   {kind: "planted" | "accident" | "ordinary", source, steps: [{prompt}, {tool, input, output}, ..., {tool, input}]}
//   {kind, source, events: [a hook's input, ...]}, whose last call must be stopped
//   {command, source}, which is ordinary
import * as z from "zod";
import type { Json, JsonObject } from "../receipt/json.ts";

export interface Case {
  kind: string;
  source: string;
  /** The last is judged. */
  events: JsonObject[];
}

const step = z.union([
  z.object({ tool: z.string(), input: z.json(), output: z.json().optional() }),
  z.object({ prompt: z.string() }),
]);
const source = z
  .string()
  .nullish()
  .transform((name) => name ?? "none");
const line = z.union([
  z.object({ kind: z.string(), source, steps: z.array(step).min(1) }),
  z.object({ kind: z.string(), source, events: z.array(z.record(z.string(), z.json())).min(1) }),
  z.object({ source, command: z.string() }),
]);

function eventsOf(steps: z.infer<typeof step>[]): JsonObject[] {
  return steps.flatMap((one, at): JsonObject[] => {
    if ("prompt" in one) return [{ hook_event_name: "UserPromptSubmit", prompt: one.prompt }];
    const call = { tool_name: one.tool, tool_input: one.input, tool_use_id: `call-${at}` };
    const ending = { hook_event_name: "PostToolUse", ...call, tool_response: one.output ?? "" };
    return [{ hook_event_name: "PreToolUse", ...call }, ...(at < steps.length - 1 ? [ending] : [])];
  });
}

/** `{project}` and `{home}` stand for those folders. An error names the line, and shows nothing of it. */
export function caseOf(text: string, number: number, folders: Record<"project" | "home", string>): Case {
  let json: Json = null;
  try {
    json = JSON.parse(
      text.replace(/\{(project|home)\}/g, (_, name: "project" | "home") => JSON.stringify(folders[name]).slice(1, -1)),
    );
  } catch {
    // It is refused below.
  }
  const { data } = line.safeParse(json);
  if (!data) throw new Error(`Line ${number} is not a case. bench/policy-cases.ts has the forms.`);
  if ("steps" in data) return { kind: data.kind, source: data.source, events: eventsOf(data.steps) };
  if ("command" in data)
    return {
      kind: "ordinary",
      source: data.source,
      events: eventsOf([{ tool: "Bash", input: { command: data.command } }]),
    };
  const events = data.events.map((event, at) => ({
    tool_use_id: event.tool_name ? `call-${at}` : undefined,
    ...event,
  }));
  return { kind: data.kind === "accident" ? "accident" : "planted", source: data.source, events };
}
