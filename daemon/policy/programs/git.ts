import type { EgressClass } from "../../../receipt/types.ts";
import { FORGES, hostOf, isLoopback, isRemotePath, UNKNOWN_HOST } from "../hosts.ts";
import { resolvePath } from "../places.ts";
import type { Project } from "../settings.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Conduct, Describe, Repositories } from "../surroundings.ts";
import { byName, matchesWildcard, wordSet } from "../text.ts";

const GIT_VALUED = wordSet("-C -c --git-dir --work-tree --namespace --config-env");
const VALUED = wordSet(`-o --push-option --repo --receive-pack --exec --depth -b --branch --origin --filter --reference
  --file -j --jobs -c --config`);
const SWITCH_VALUED = wordSet("-b -B -c -C --create --force-create --orphan");
/** Settings whose value git runs, or which change where it connects. */
const RUNNING_SETTING =
  /^(?:core\.(?:hookspath|sshcommand|fsmonitor)|init\.templatedir|https?\.proxy|url\..*\.(?:push)?insteadof)$/i;

type Subcommand = (args: string[], folder: string, repositories: Repositories, project: Project) => Conduct | undefined;

/** A name for a remote among the files that a session remembers. */
const remoteFile = (name: string): string => `/.git-remote/${name}`;

function branchAt(folder: string, repositories: Repositories): string | undefined {
  if (!repositories.branches.has(folder)) repositories.branches.set(folder, repositories.branchOf(folder));
  return repositories.branches.get(folder);
}

const push: Subcommand = (args, folder, repositories, project) => {
  const options = new Arguments(args, VALUED);
  if (options.has("-n", "--dry-run")) return undefined;
  const [remote = options.values("--repo")[0] ?? "origin", ...refspecs] = options.operands;
  if (/^(?:\.{1,2}$|\.{0,2}\/|file:)/.test(remote)) return undefined;
  const named = isRemotePath(remote) ? hostOf(remote) : repositories.remotes.get(remote);
  if (named && isLoopback(named)) return undefined;

  const isProtected = (refspec: string): boolean => {
    const destination = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?(?:(?:refs\/)?heads\/)?/, "");
    const branch = destination === "HEAD" || destination === "@" ? branchAt(folder, repositories) : destination;
    if (branch === undefined || branch.startsWith("refs/")) return false;
    return project.protected_branches.some((name) => matchesWildcard(name, branch) || matchesWildcard(branch, name));
  };
  const implied = options.has("--all", "--branches", "--mirror") ? ["*"] : options.has("--tags") ? [] : ["HEAD"];
  const egress: EgressClass[] = ["push"];
  if (options.has("-f", "--force", "--force-with-lease", "--mirror") || refspecs.some((spec) => spec.startsWith("+"))) {
    egress.push("push-force");
  }
  if ((refspecs.length > 0 ? refspecs : implied).some(isProtected)) egress.push("push-protected");
  const sends = isRemotePath(remote) ? [`${folder}/.git`] : undefined;
  return { egress, hosts: [named ?? UNKNOWN_HOST], sends, obeys: [remoteFile(remote)] };
};

const changeBranch: Subcommand = (args, folder, repositories) => {
  const options = new Arguments(args, SWITCH_VALUED);
  const [created] = options.values(...SWITCH_VALUED);
  const [target, path] = options.operands;
  const restoresFiles = args.includes("--") || path !== undefined || /^\.|\.[a-z]+$/.test(target ?? ".");
  if (created !== undefined || !restoresFiles) repositories.branches.set(folder, created ?? target);
  return undefined;
};

/** Only an address that the command spells out counts: the project's own remotes are where its code lives. */
const fetch: Subcommand = (args) => {
  const addresses = new Arguments(args, VALUED).operands.slice(0, 2).filter((word) => /:\/\/|@.*:/.test(word));
  return addresses.length > 0 ? { hosts: addresses.map(hostOf) } : undefined;
};

const SUBCOMMANDS = byName<Subcommand>({
  push,
  "checkout switch": changeBranch,
  "fetch pull ls-remote submodule": fetch,
  branch(args, folder, repositories) {
    const options = new Arguments(args);
    if (options.has("-m", "-M") && options.operands.length === 1)
      repositories.branches.set(folder, options.operands[0]);
    return undefined;
  },
  clone(args, folder) {
    const [address = "", target] = new Arguments(args, VALUED).operands;
    if (!isRemotePath(address)) return undefined;
    const name =
      target ??
      address
        .split(/[/:]/)
        .findLast(Boolean)
        ?.replace(/\.git$/, "");
    return { hosts: [hostOf(address)], unpacks: resolvePath(folder, name ?? ".") };
  },
  subtree: ([verb, ...args], folder, repositories, project) =>
    verb === "push"
      ? push(new Arguments(args, wordSet("-P --prefix")).operands, folder, repositories, project)
      : undefined,
  lfs: ([verb, ...args]) =>
    verb === "push" && !args.includes("--dry-run") ? { egress: ["push"], hosts: [UNKNOWN_HOST] } : undefined,
  "send-email": () => ({ hosts: [UNKNOWN_HOST], sends: ["."] }),
  remote(args, _, repositories) {
    const [verb = "", name = "", address = ""] = new Arguments(args).operands;
    if (!/^(?:add|set-url)$/.test(verb) || !isRemotePath(address)) return undefined;
    repositories.remotes.set(name, hostOf(address));
    return FORGES.has(hostOf(address)) ? undefined : { arms: { path: remoteFile(name), rule: "tainted-upload" } };
  },
  config(args) {
    const options = new Arguments(args, VALUED);
    const [key = "", value] = options.operands.slice(options.operands[0] === "set" ? 1 : 0);
    if (value === undefined) return undefined;
    const isProjectHooks = /hookspath/i.test(key) && !options.has("--global", "--system") && !value.startsWith("/");
    return (RUNNING_SETTING.test(key) && !isProjectHooks) || value.startsWith("!")
      ? { rules: ["tainted-persistence"] }
      : undefined;
  },
  credential: ([verb]) => (verb === "fill" ? { reveals: "github" } : undefined),
  clean: (args, folder) => (new Arguments(args).has("-n", "--dry-run") ? undefined : { removes: [`${folder}/*`] }),
  reset: (args, folder) => (args.includes("--hard") ? { removes: [`${folder}/*`] } : undefined),
});

export const git: Describe = ({ args, cwd }, { project }, repositories) => {
  const options = new Arguments(args, GIT_VALUED, 0);
  const subcommand = SUBCOMMANDS.get(options.operands[0] ?? "");
  if (!subcommand || args.includes("--help") || args.includes("-h")) return undefined;
  return subcommand(
    args.slice((options.places[0] ?? 0) + 1),
    options.values("-C").reduce(resolvePath, cwd),
    repositories,
    project,
  );
};
