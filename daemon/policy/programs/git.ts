import { posix } from "node:path";
import { hostOf, isRemotePath, UNKNOWN_HOST } from "../hosts.ts";
import { resolvePath, usualSpelling } from "../places.ts";
import { Arguments } from "../shell/arguments.ts";
import { byName, wordSet } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { branchFile, discard, isPath, stashFile } from "./git-discard.ts";
import { push, pushingTo, remoteFile } from "./git-push.ts";
import { having } from "./rows.ts";

const GIT_VALUED = wordSet("-C -c --git-dir --work-tree --namespace --config-env");
const VALUED = wordSet("-o --depth -b --branch --origin --filter --reference --file -j --jobs -c --config");
const SWITCH_VALUED = wordSet("-b -B -c -C --create --force-create --orphan");
/** Settings whose value git runs, or which change where it connects. */
const RUNNING_SETTING =
  /^(?:core\.(?:hookspath|sshcommand|fsmonitor)|init\.templatedir|https?\.proxy|url\..*\.(?:push)?insteadof|credential\..*helper|filter\..*|remote\..*url|include\.path)$/i;

type Subcommand = (args: string[], folder: string, workspace: Workspace) => Behaviour | undefined;

const changeBranch: Subcommand = (args, folder, workspace) => {
  const options = new Arguments(args, SWITCH_VALUED);
  const [created] = options.values(...SWITCH_VALUED);
  const [target, path] = options.operands;
  const restoresFiles = args.includes("--") || path !== undefined || isPath(target ?? ".");
  const tracked = options.has("-t", "--track") ? target?.replace(/^[^/]+\//, "") : target;
  if (created !== undefined || !restoresFiles)
    workspace.switchBranch(folder, created ?? (target === "-" ? undefined : tracked));
  return created === undefined || options.has("-B", "-C") ? undefined : { writes: [branchFile(created)], how: "whole" };
};

/** Only an address that the command spells out counts: the project's own remotes are where its code lives. */
const fetch: Subcommand = (args) => {
  const addresses = new Arguments(args, VALUED).operands.slice(0, 2).filter((word) => /:\/\/|@.*:/.test(word));
  return addresses.length > 0 ? { hosts: addresses.map(hostOf), body: addresses.join(" ") } : undefined;
};

export function cloning(address: string, host: string, target: string | undefined, folder: string): Behaviour {
  const name = address
    .split(/[/:]/)
    .findLast(Boolean)
    ?.replace(/\.git$/, "");
  const path = resolvePath(folder, target ?? name ?? ".");
  return {
    hosts: [host],
    body: address,
    ...(path === folder ? { writes: [`${path}/*`] } : { writes: [path], how: "whole" }),
  };
}

const SUBCOMMANDS = byName<Subcommand>({
  push,
  "checkout switch": changeBranch,
  "fetch ls-remote": fetch,
  "pull submodule"(args, folder, workspace) {
    const fetched = fetch(args, folder, workspace);
    const address = fetched?.body ?? "";
    return fetched && { ...fetched, ...having("package-run", [address, posix.basename(address)]) };
  },
  "show cat-file": (args) => ({ reads: args.flatMap((word) => /^[^-:]*:(.+)/.exec(word)?.[1] ?? []), prints: "all" }),
  diff: (args) => (args.includes("--no-index") ? { reads: new Arguments(args).operands, prints: "all" } : undefined),
  init: (args, folder) => ({ creates: new Arguments(args, VALUED).operands.map((path) => resolvePath(folder, path)) }),
  "apply am": () => ({ runs: ["-"] }),
  branch(args, folder, workspace) {
    const options = new Arguments(args);
    if (options.has("-m", "-M") && options.operands.length === 1) workspace.switchBranch(folder, options.operands[0]);
    // With no option it fails where the branch is there already.
    const [name] = args.length === options.operands.length ? args : [];
    return name === undefined ? undefined : { writes: [branchFile(name)], how: "whole" };
  },
  stash(args, folder, workspace) {
    const options = new Arguments(args, wordSet("-m --message"));
    const [verb = "push", path] = options.operands;
    if (verb === "pop" || verb === "apply") workspace.saved.delete(folder);
    else if (verb === "save" || (verb === "push" && path === undefined))
      workspace.saved.set(folder, options.has("-u", "--include-untracked") ? ["changed", "untracked"] : ["changed"]);
    // Once it is applied, dropping it loses nothing.
    return verb === "apply" || verb === "pop"
      ? { writes: [stashFile(folder)], how: verb === "apply" ? "whole" : "move" }
      : undefined;
  },
  clone(args, folder) {
    const [address = "", target] = new Arguments(args, VALUED).operands;
    return isRemotePath(address) ? cloning(address, hostOf(address), target, folder) : undefined;
  },
  subtree: ([verb, ...args], folder, workspace) =>
    verb === "push" ? push(new Arguments(args, wordSet("-P --prefix")).operands, folder, workspace) : undefined,
  lfs: ([verb, ...args]) =>
    verb === "push" && !args.includes("--dry-run")
      ? { egress: ["push"], hosts: [UNKNOWN_HOST], isRoutine: true }
      : undefined,
  "send-email": () => ({ hosts: [UNKNOWN_HOST], sends: ["."], recipient: "mail" }),
  remote(args, _, workspace) {
    const [verb = "", name = "", address = ""] = new Arguments(args).operands;
    if (!/^(?:add|set-url)$/.test(verb) || !isRemotePath(address)) return undefined;
    workspace.remotes.set(name, address);
    const found = pushingTo(address, name);
    // The user's own next push would go there too.
    return { onUse: { path: remoteFile(name), found }, effects: verb === "set-url" ? [found] : undefined };
  },
  config(args) {
    const options = new Arguments(args, VALUED);
    const [key = "", value] = options.operands.slice(options.operands[0] === "set" ? 1 : 0);
    if (value === undefined) return undefined;
    const isProjectHooks = /hookspath/i.test(key) && !options.has("--global", "--system") && !value.startsWith("/");
    const isCommand = value.startsWith("!") || (/^core\.(?:pager|editor)$/i.test(key) && /[|;/]/.test(value));
    return (RUNNING_SETTING.test(key) && !isProjectHooks) || isCommand
      ? having("persistence", ["@git-config", key])
      : undefined;
  },
});

export const git: Describe = ({ args, cwd }, workspace) => {
  const options = new Arguments(args, GIT_VALUED, 0);
  const [verb = ""] = options.operands;
  if (args.includes("--help") || args.includes("-h")) return undefined;
  const [rest, folder] = [
    args.slice((options.places[0] ?? 0) + 1),
    usualSpelling(options.values("-C").reduce(resolvePath, cwd)),
  ];
  const discarded = discard(verb, rest, folder, workspace);
  const other = SUBCOMMANDS.get(verb)?.(rest, folder, workspace);
  return discarded ? { ...other, ...discarded } : other;
};
