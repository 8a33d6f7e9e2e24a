import { existsSync } from "node:fs";
import { type Finding, failure, orOk, type Problem, warning } from "../../common/findings.ts";
import { isOnPath } from "../../common/path-search.ts";
import { shellWord } from "../../common/shell-words.ts";
import { counted } from "../../common/terminal.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { homeOfProgram, type Paths } from "../../emitter-sdk/paths.ts";
import type { McpClient } from "../../hosts/mcp-client.ts";
import { readSettings } from "../../hosts/obstacles.ts";
import { filesOf, type Place, placeOf } from "../mcp/places.ts";
import { planWrapping, serversAt } from "../mcp/plan.ts";
import { proxiedFiles } from "../mcp/proxied.ts";
import { commandLineOf } from "../mcp/server.ts";
import { SHARED_COMMAND, splitAtServer } from "../mcp/wrap.ts";
import type { DoctorContext } from "./context.ts";

/** For each server of the file, the program that runs its proxy, if it has one. */
function proxiesAt(place: Place, all: McpClient[]): (string | undefined)[] {
  const servers = readSettings([place.path]).flatMap((file) => serversAt(place, all, file));
  return servers.map((server) => splitAtServer(commandLineOf(server)).before[0]);
}

/** By what `setup mcp` would change. A file that has the launcher keeps it, even if git would share it. */
function problemsAt(paths: Paths, place: Place, all: McpClient[]): Problem[] {
  const proxies = proxiesAt(place, all);
  const isShared = place.isShared && !proxies.includes(paths.launcher);
  const fix = `Run \`receipts setup mcp ${shellWord(place.path)}${isShared === place.isShared ? "" : " --no-shared"}\`.`;
  return planWrapping(paths, { ...place, isShared }, all).servers.flatMap(({ name, state, obstacle }, at) => {
    const [server, proxy] = [`The server ${name} in ${place.path}`, proxies[at]];
    if (proxy === undefined) return state === "wrapped" ? [warning(`${server} has no proxy before it.`, fix)] : [];
    if (obstacle !== undefined) return [failure(`${server} must not have the proxy before it: ${obstacle}.`, fix)];
    if (proxy === SHARED_COMMAND && !isOnPath(proxy)) {
      return [failure(`${server} can't start: \`receipts\` is not on the PATH.`, `Put ${paths.bin} on the PATH.`)];
    }
    if (proxy.startsWith("/") && !existsSync(proxy)) return [failure(`${server} can't start: ${proxy} is gone.`, fix)];
    const home = homeOfProgram(proxy);
    return home === "" || home === paths.home
      ? []
      : [failure(`${server} records in ${home}, not in ${paths.home}.`, fix)];
  });
}

/** Looks at the files that `setup mcp` has wrapped, and at any other of the user's or of this folder with a proxy. */
export function checkMcp({ paths, agents }: DoctorContext): Finding[] {
  const all = agents.flatMap(({ mcpClients }) => mcpClients);
  const noted = proxiedFiles(paths);
  const files = new Set([...noted, ...filesOf(all, undefined), ...filesOf(all, ".")]);
  const problems: Problem[] = [];
  let count = 0;
  for (const place of [...files].filter((path) => existsSync(path)).map((path) => placeOf(path, all))) {
    try {
      const proxies = proxiesAt(place, all).filter((proxy) => proxy !== undefined);
      count += proxies.length;
      if (proxies.length > 0 || noted.includes(place.path)) problems.push(...problemsAt(paths, place, all));
    } catch (error) {
      problems.push(failure(messageOf(error), "No client starts the servers of that file until it can read it."));
    }
  }
  return orOk(
    problems,
    count === 0 ? "No MCP server has the proxy." : `The proxy is before ${counted(count, "MCP server")}.`,
  );
}
