import { join } from "node:path";
import { shellWord } from "../../common/shell-words.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

/** Where a launcher looks for the two things that it needs. */
export interface Runtime {
  node: string;
  /** Whether another Node will do, once that one is gone. */
  anyNode: boolean;
  /** The package's folders, in order of preference. */
  packages: string[];
  /** Whom root becomes, so that it never works in folders that others can write. */
  insteadOfRoot?: { uid: number; gid: number };
}

/** A folder such as `v22.3.0`, which an upgrade by a version manager or Homebrew replaces. */
export const VERSION_FOLDER = /\/v?\d+\.\d+\.\d+[^/]*\//;

const USUAL_NODES = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"];
const IS_RECENT = "process.exitCode = parseInt(process.versions.node) < 20 ? 1 : 0";

function searchForNode(missing: string): string {
  const otherVersions = missing.split(VERSION_FOLDER).map(shellWord).join("/*/");
  return `[ -x "$node" ] || for node in ${otherVersions} "$(command -v node)" ${USUAL_NODES.join(" ")} ""; do
  [ -x "$node" ] && "$node" -e '${IS_RECENT}' </dev/null && break
done
`;
}

function leaveRoot({ uid, gid }: { uid: number; gid: number }): string {
  return `[ "$(/usr/bin/id -u)" = 0 ] && exec /usr/bin/setpriv --reuid ${uid} --regid ${gid} --clear-groups "$0" "$@"\n`;
}

/**
 * A shell script that runs `entry` of the package for a home. It needs nothing of its caller's environment. The
 * caller's NODE_OPTIONS, which may name a file that is gone, are put aside for the programs that the command runs.
 */
export function launcherScript(runtime: Runtime, entry: string, paths: Paths): string {
  const programs = runtime.packages.map((folder) => shellWord(join(folder, entry)));
  const advice = shellWord(paths.uninstallAdvice);
  return `#!/bin/sh
# Written by \`receipts setup\`.
export RECEIPTS_HOME=${shellWord(paths.home)}
[ -z "$NODE_OPTIONS" ] || export RECEIPTS_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS=
node=${shellWord(runtime.node)}
${runtime.insteadOfRoot ? leaveRoot(runtime.insteadOfRoot) : ""}${runtime.anyNode ? searchForNode(runtime.node) : ""}for program in ${programs.join(" ")}; do
  [ -x "$node" ] && [ -f "$program" ] && exec "$node" "$program" "$@"
done
advice=
[ -r ${advice} ] && read -r advice <${advice}
printf '%s\\n' 'receipts: Node or the tool-receipts package is gone. Install it, then run \`receipts setup\`. '"$advice" >&2
exit 1
`;
}
