import type { EgressClass } from "../../../receipt/types.ts";
import type { Found } from "../effects.ts";
import { CODE_HOSTS, hostOf, isLoopback, isPrivateHost, isRemotePath, UNKNOWN_HOST } from "../hosts.ts";
import { isWithin } from "../places.ts";
import { projectSettings, projectsOf } from "../projects.ts";
import { Arguments, withWholeOptions } from "../shell/arguments.ts";
import { matchesWildcard, wordSet } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import type { Behaviour } from "./behaviour.ts";

const VALUED = wordSet("-o --push-option --repo --receive-pack --exec");
const OPTIONS = wordSet(`all branches mirror tags follow-tags atomic dry-run no-dry-run delete prune porcelain progress
  force force-with-lease force-if-includes repo receive-pack exec push-option set-upstream recurse-submodules thin`);

/** A name for a remote among the files that a session remembers. */
export const remoteFile = (name: string): string => `/.git-remote/${name}`;

/** Anybody can have a repository on the big hosts, and so can the user: that is no reason to deny. */
export function pushingTo(address: string, remote: string): Found {
  const host = hostOf(address);
  const path = address.replace(/^.*?[^/:][/:](?=\w)/, "").replace(/\.git$/, "");
  if (CODE_HOSTS.has(host)) return { effect: "exposure", names: [address, path, "@remote"] };
  return { effect: "upload", names: [address, host, `${remote} @remote`], isUsual: isPrivateHost(host) };
}

const isAmong = (names: string[], branch: string): boolean =>
  names.some((name) => matchesWildcard(name, branch) || matchesWildcard(branch, name));

/** `undefined` stands for a branch that is not known. */
function destinationsOf(
  options: Arguments,
  refspecs: string[],
  folder: string,
  workspace: Workspace,
): (string | undefined)[] {
  const implied = options.has("--all", "--branches", "--mirror") ? ["*"] : options.has("--tags") ? [] : ["HEAD"];
  return (refspecs.length > 0 ? refspecs : implied)
    .map((refspec) => refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?(?:(?:refs\/)?heads\/)?/, ""))
    .filter((name) => !name.startsWith("refs/"))
    .map((name) => (name === "HEAD" || name === "@" ? workspace.branchOf(folder) : name))
    .map((name) => (name?.startsWith("$") ? undefined : name));
}

export function effectsOnBranches(
  branches: (string | undefined)[],
  folder: string,
  { surroundings }: Workspace,
): Found[] {
  const { policy, home, project } = surroundings;
  const there = projectSettings(policy, home, (around) => isWithin(folder, around));
  const names = [...project.protected_branches, ...there.protected_branches];
  const known = branches.filter((branch) => branch !== undefined);
  if (known.some((branch) => isAmong(names, branch))) return [{ effect: "protected-push" }];
  if (known.length < branches.length && names.length > 0) return [{ effect: "unknown-branch" }];
  const ifBegunIn = projectsOf(policy, home)
    .filter(({ project: other }) => known.some((branch) => isAmong(other.protected_branches ?? [], branch)))
    .map((other) => other.folder)
    .filter((other) => !isWithin(folder, other));
  return ifBegunIn.length > 0 ? [{ effect: "protected-push", ifBegunIn }] : [];
}

export function push(args: string[], folder: string, workspace: Workspace): Behaviour | undefined {
  const options = new Arguments(withWholeOptions(args, OPTIONS), VALUED);
  if (options.has("-n", "--dry-run") && !options.has("--no-dry-run")) return undefined;
  const [remote = options.values("--repo")[0] ?? "origin", ...refspecs] = options.operands;
  if (/^(?:\.{1,2}$|\.{0,2}\/|file:)/.test(remote)) return undefined;
  const address = isRemotePath(remote) ? remote : workspace.remotes.get(remote);
  const host = address === undefined ? UNKNOWN_HOST : hostOf(address);
  if (isLoopback(host)) return undefined;

  const effects = effectsOnBranches(destinationsOf(options, refspecs, folder, workspace), folder, workspace);
  const isProtected = effects.some(({ effect, ifBegunIn }) => effect === "protected-push" && !ifBegunIn);
  const isForced = options.has("-f", "--force", "--mirror") || refspecs.some((refspec) => refspec.startsWith("+"));
  const hasLease = options.has("--force-with-lease");
  const egress: EgressClass[] = ["push"];
  if (isForced || hasLease) egress.push("push-force");
  if (isProtected) egress.push("push-protected");

  // A lease fails if somebody else has pushed meanwhile.
  if (isForced || (hasLease && isProtected)) effects.push({ effect: "force-push" });
  const deleted = refspecs.filter((refspec) => options.has("-d", "--delete") || refspec.startsWith(":"));
  for (const name of deleted)
    effects.push({ effect: "destruction", names: [`${name.replace(/^:/, "")} @remote-branch`] });
  if (options.has("--prune")) effects.push({ effect: "destruction" });
  if (isRemotePath(remote)) effects.push(pushingTo(remote, remote));
  return { egress, effects, hosts: [host], isRoutine: true, body: "", runs: [remoteFile(remote)] };
}
