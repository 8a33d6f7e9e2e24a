import { join } from "node:path";
import type { Account } from "./accounts.ts";

/** Where a launcher looks for the two things that it needs. */
export interface Runtime {
  node: string;
  /** Whether another Node will do, once that one is gone. */
  anyNode: boolean;
  /** The package's folders, in order of preference. */
  packages: string[];
  /** Whom root becomes, so that it never works in folders that others can write. */
  insteadOfRoot?: Account;
}

/** A folder such as `v22.3.0`, which an upgrade by a version manager or Homebrew replaces. */
export const VERSION_FOLDER = /\/v?\d+\.\d+\.\d+[^/]*\//;

const USUAL_NODES = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"];
const IS_RECENT = "process.exitCode = parseInt(process.versions.node) < 20 ? 1 : 0";

export function shellWord(text: string): string {
  return /^[\w/.=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function searchForNode(missing: string): string {
  const otherVersions = missing.split(VERSION_FOLDER).map(shellWord).join("/*/");
  return `[ -x "$node" ] || for node in ${otherVersions} "$(command -v node)" ${USUAL_NODES.join(" ")} ""; do
  [ -x "$node" ] && "$node" -e '${IS_RECENT}' </dev/null && break
done
`;
}

function leaveRoot({ uid, gid }: Account): string {
  return `[ "$(/usr/bin/id -u)" = 0 ] && exec /usr/bin/setpriv --reuid ${uid} --regid ${gid} --clear-groups "$0" "$@"\n`;
}

/** A shell script that runs `entry` of the package for `home`. It needs nothing of its caller's environment. */
export function launcherScript(runtime: Runtime, entry: string, home: string): string {
  const programs = runtime.packages.map((folder) => shellWord(join(folder, entry)));
  return `#!/bin/sh
# Written by \`receipts setup\`.
export RECEIPTS_HOME=${shellWord(home)}
node=${shellWord(runtime.node)}
${runtime.insteadOfRoot ? leaveRoot(runtime.insteadOfRoot) : ""}${runtime.anyNode ? searchForNode(runtime.node) : ""}for program in ${programs.join(" ")}; do
  [ -x "$node" ] && [ -f "$program" ] && exec "$node" "$program" "$@"
done
echo 'receipts: Node or the tool-receipts package is gone. Install it, then run \`receipts setup claude-code\`.' >&2
exit 1
`;
}
