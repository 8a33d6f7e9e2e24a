// What `setup mcp` would make of one file. Making a plan writes nothing.
import { openSettings } from "../../common/settings/open.ts";
import type { SettingsFile } from "../../common/settings/settings-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { McpClient, McpRules } from "../../hosts/mcp-client.ts";
import type { Place } from "./places.ts";
import { keysAt, type Server, serversIn } from "./server.ts";
import { SHARED_COMMAND, unwrap, type WrapResult, wrap } from "./wrap.ts";

/** Of a client that is not in the table. */
const OTHER_LIST = ["servers"];

export interface McpPlan extends Place {
  /** Edited, and yet to be saved. */
  file: SettingsFile;
  servers: (Server & WrapResult)[];
}

/** Any client may be given a file that is not known as one's own. */
const readersOf = (place: Place, all: McpClient[]): McpClient[] => (place.clients.length > 0 ? place.clients : all);

export function serversAt(place: Place, all: McpClient[], file: SettingsFile): Server[] {
  const lists = [...readersOf(place, all).flatMap((client) => client.lists), OTHER_LIST];
  return [...new Map(lists.map((list) => [list.join(), list])).values()].flatMap((list) => serversIn(file, list));
}

/** A server of the user's starts in every project, so the rules of each that is known count. */
function rulesFor(place: Place, all: McpClient[], file: SettingsFile, project = place.project): McpRules {
  const each = readersOf(place, all).flatMap(({ rules, lists }) => {
    const known = lists
      .filter((list) => list.includes("*"))
      .flatMap((list) => keysAt(file, list.slice(0, list.indexOf("*"))));
    return rules?.(project === undefined ? [process.cwd(), ...known] : [project]) ?? [];
  });
  return (wrapping) => each.map((rules) => rules(wrapping)).find((obstacle) => obstacle !== undefined);
}

export function planWrapping(paths: Paths, place: Place, all: McpClient[], starts?: boolean): McpPlan {
  const file = openSettings(place.path);
  const proxy = { command: place.isShared ? SHARED_COMMAND : paths.launcher, starts };
  const usualRules = rulesFor(place, all, file);
  const servers = serversAt(place, all, file).map((server) => {
    const rules = server.project === undefined ? usualRules : rulesFor(place, all, file, server.project);
    return { ...server, ...wrap(server, proxy, rules) };
  });
  return { ...place, file, servers };
}

export function planUnwrapping(place: Place, all: McpClient[]): McpPlan {
  const file = openSettings(place.path);
  return { ...place, file, servers: serversAt(place, all, file).map((server) => ({ ...server, ...unwrap(server) })) };
}
