import { counted, printable, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { TOOLS_PINNED } from "../../emitter-sdk/mcp-report.ts";
import { isObject, type Json } from "../../receipt/json.ts";
import type { Database } from "../../store/database.ts";
import { entryAt } from "../../store/entries.ts";
import { type Definition, Pins } from "./pins.ts";

/** A definition is absent where its details are erased, sealed or were not kept. */
export interface ToolChange {
  sequence: number;
  time: string;
  server: string;
  tool: string;
  change: "appeared" | "changed";
  before?: Json;
  after?: Json;
}

async function read(database: Database, { sequence, name }: Definition): Promise<{ time: string; text?: Json }> {
  const entry = await entryAt(database, sequence);
  const input = entry?.details?.input;
  const isList = entry?.receipt.issuer.runtime.event === TOOLS_PINNED && isObject(input);
  return { time: entry?.receipt.credentialSubject.action.timestamp ?? "", text: isList ? input[name] : input };
}

/** Those that the user has not accepted, oldest first. */
export async function changesIn(database: Database): Promise<ToolChange[]> {
  const pins = await Pins.read(database);
  const changes: ToolChange[] = [];
  for (const definition of pins.unaccepted) {
    const { sequence, server, name: tool, origin } = definition;
    const accepted = pins.definitionsOf(server, tool).filter(({ isAccepted }) => isAccepted);
    const pinned = accepted.findLast((other) => other.origin === origin) ?? accepted.at(-1);
    const { time, text: after } = await read(database, definition);
    const before = pinned && (await read(database, pinned)).text;
    changes.push({ sequence, time, server, tool, change: pinned ? "changed" : "appeared", before, after });
  }
  return changes;
}

/** Also shows the invisible tag characters and selectors, in which text can be hidden from a person but not a model. */
function shown(value: Json): string {
  const escape = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return printable(JSON.stringify(value)).replace(/\p{Default_Ignorable_Code_Point}/gu, escape);
}

function membersOf(definition: Json | undefined): string[] {
  if (!isObject(definition)) return definition === undefined ? [] : [shown(definition)];
  return Object.entries(definition).map(([key, value]) => `${shown(key).slice(1, -1)}: ${shown(value ?? null)}`);
}

export function linesOf({ sequence, time, server, tool, change, before, after }: ToolChange): string[] {
  const heading = styled("bold", printable(`${server}: ${tool} ${change} (receipt ${sequence}, ${localTime(time)})`));
  if (after === undefined) return [heading, "  Its definition is erased or sealed."];
  const [old, now] = [membersOf(before), membersOf(after)];
  const differences = [
    ...old.filter((member) => !now.includes(member)).map((member) => styled("red", `  - ${member}`)),
    ...now.filter((member) => !old.includes(member)).map((member) => styled("green", `  + ${member}`)),
  ];
  return [heading, ...(differences.length > 0 ? differences : ["  The change is in a part that was redacted or cut."])];
}

/** For the end of a listing. */
export async function changedToolsNotice(database: Database): Promise<string[]> {
  const { length } = (await Pins.read(database)).unaccepted;
  return length === 0 ? [] : [`${counted(length, "change")} to MCP tools not accepted yet. See \`receipts tools\`.`];
}
