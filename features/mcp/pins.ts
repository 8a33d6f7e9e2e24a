// Which definitions of MCP tools the user has accepted. All of it follows from signed facts, so erasing details changes nothing.
import { qualifiedName, TOOL_CHANGED, TOOLS_ACCEPTED, TOOLS_PINNED } from "../../emitter-sdk/mcp-report.ts";
import { type McpFacts, type PinnedTool, type Receipt, sequenceOf } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { entriesOfEvents } from "../../store/entries.ts";
import { isSameTool } from "./tool-names.ts";

export interface Definition extends PinnedTool {
  /** The receipt that first had it. */
  sequence: number;
  server: string;
  origin: string | undefined;
  isAccepted: boolean;
}

/** All that has run under one name. */
interface Server {
  commands: Set<string | undefined>;
  ownNames: Set<string | undefined>;
  tools: Map<string, Definition[]>;
}

export class Pins {
  readonly #servers = new Map<string, Server>();
  /** By sequence, oldest first. */
  readonly #unaccepted = new Map<number, Definition>();

  static async read(database: Database): Promise<Pins> {
    const entries = [
      ...(await entriesOfEvents(database, [TOOLS_PINNED, TOOL_CHANGED], "mcp")),
      ...(await entriesOfEvents(database, [TOOLS_ACCEPTED])),
    ];
    const pins = new Pins();
    for (const { receipt } of entries.sort((one, other) => sequenceOf(one.receipt) - sequenceOf(other.receipt))) {
      pins.apply(receipt);
    }
    return pins;
  }

  get unaccepted(): Definition[] {
    return [...this.#unaccepted.values()];
  }

  /** `tool` is a call's `tool_name`, which only the proxy spells exactly. */
  isChanged(tool: string, isExact: boolean): boolean {
    const names = this.unaccepted.map(({ server, name }) => qualifiedName(server, name));
    return isExact ? names.includes(tool) : names.some((name) => isSameTool(tool, name));
  }

  /** Oldest first. */
  definitionsOf(server: string, tool: string): Definition[] {
    return this.#servers.get(server)?.tools.get(tool) ?? [];
  }

  /**
   * Whether a list is the first of its server. Under a name that is in use, that takes another command line,
   * which no server can choose, and also nothing in common, since an upgrade may change the command line too.
   */
  isNewServer({ name = "", command, server_name: ownName, tools = [] }: McpFacts): boolean {
    const known = this.#servers.get(name);
    if (!known) return true;
    return (
      !known.commands.has(command) && !known.ownNames.has(ownName) && !tools.some((tool) => known.tools.has(tool.name))
    );
  }

  apply(receipt: Receipt): void {
    const { event, mcp = {} } = receipt.issuer.runtime;
    if (event === TOOLS_ACCEPTED) for (const sequence of mcp.accepted ?? []) this.#accept(sequence);
    else this.#add(mcp, sequenceOf(receipt), event === TOOLS_PINNED);
  }

  #add(
    { name = "", command, origin, server_name: ownName, tools = [] }: McpFacts,
    sequence: number,
    isAccepted: boolean,
  ): void {
    const server: Server = this.#servers.get(name) ?? { commands: new Set(), ownNames: new Set(), tools: new Map() };
    this.#servers.set(name, server);
    server.commands.add(command);
    server.ownNames.add(ownName);
    for (const tool of tools) {
      const definition = { ...tool, sequence, server: name, origin, isAccepted };
      server.tools.set(tool.name, [...this.definitionsOf(name, tool.name), definition]);
      if (!isAccepted) this.#unaccepted.set(sequence, definition);
    }
  }

  /** It replaces what the same command had in the same folder, and leaves another project's version alone. */
  #accept(sequence: number): void {
    const accepted = this.#unaccepted.get(sequence);
    if (!accepted) return;
    const { server, name, origin } = accepted;
    const kept = this.definitionsOf(server, name).filter((other) => !other.isAccepted || other.origin !== origin);
    this.#servers.get(server)?.tools.set(name, kept);
    this.#unaccepted.delete(sequence);
    accepted.isAccepted = true;
  }
}
