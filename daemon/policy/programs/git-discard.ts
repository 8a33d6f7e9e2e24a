// The commands of git that throw work away.
import type { Found } from "../effects.ts";
import { DISPOSABLE } from "../known-files.ts";
import { LIMITS } from "../limits.ts";
import type { Noun } from "../nouns.ts";
import { resolvePath } from "../places.ts";
import { Arguments, withWholeOptions } from "../shell/arguments.ts";
import { wordSet } from "../text.ts";
import type { UnsavedKind, Workspace } from "../workspace.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { argumentText, having, matchRow, type Row } from "./rows.ts";

const OPTIONS = wordSet("hard force force-create discard-changes staged worktree source dry-run delete cached exclude");
const VALUED = wordSet("-b -B -c -C --create --force-create --orphan -s --source -e --exclude");

/** These lose what no list of files shows. */
const HISTORY: Row[] = [
  ["stash", /^ clear /, "@stash"],
  ["branch", / -D | (?:-d|--delete) (?:-f|--force) | -(?:df|fd) /],
  ["reflog", /^ (?:expire|delete) /],
  ["gc", / --prune=(?:now|all) /],
  ["filter-branch", /^/, "@history"],
  ["filter-repo", /^(?!.*--analyze)/, "@history"],
  ["update-ref", / -d (?=HEAD|refs\/heads)/],
];

/** `git checkout NAME` is ambiguous. A branch rarely has a file's ending. */
export const isPath = (word: string): boolean => /^\.|\/$|\*|\.[a-z][a-z\d]*$/i.test(word) && !/\d\.x$/.test(word);

interface Loss {
  kinds: UnsavedKind[];
  /** With none, the whole repository. */
  paths: string[];
}

function lossBy(verb: string, args: string[], options: Arguments): Loss | undefined {
  const { operands } = options;
  const isForced = options.has("-f", "--force", "--discard-changes");
  const changes = (paths: string[] = []): Loss => ({ kinds: ["changed"], paths });
  if (options.has("-n", "--dry-run", "-p", "--patch", "--ours", "--theirs", "--cached")) return undefined;
  switch (verb) {
    case "reset":
      return options.has("--hard") ? changes() : undefined;
    case "read-tree":
      return options.has("--reset") && options.has("-u") ? changes() : undefined;
    case "restore":
      return options.has("-S", "--staged") && !options.has("-W", "--worktree") ? undefined : changes(operands);
    case "checkout": {
      if (args.includes("--")) return changes(args.slice(args.indexOf("--") + 1));
      const paths = options.has("-b", "-B") ? [] : operands.filter((word, at) => at > 0 || isPath(word));
      return paths.length > 0 || isForced ? changes(paths) : undefined;
    }
    case "switch":
    case "checkout-index":
      return isForced ? changes() : undefined;
    case "rm":
      return isForced ? changes(operands) : undefined;
    case "submodule":
      return isForced && operands[0] === "deinit" ? changes(operands.slice(1)) : undefined;
    case "clean": {
      const kinds: UnsavedKind[] = options.has("-X")
        ? ["ignored"]
        : options.has("-x")
          ? ["untracked", "ignored"]
          : ["untracked"];
      return { kinds, paths: operands.length > 0 ? operands : ["."] };
    }
    default:
      return undefined;
  }
}

function effectsOfLoss({ kinds, paths }: Loss, folder: string, workspace: Workspace): Found[] {
  const noun: Noun = kinds.includes("changed") ? "@changes" : "@untracked";
  // Asking to remove untracked files is not asking to lose the ignored ones.
  const nouns = kinds.includes("ignored") ? [] : [noun];
  // With a colon, git's own patterns may name any file.
  if (paths.length === 0 || paths.some((path) => path.startsWith(":")))
    return workspace.hasUnsaved(folder, kinds) === false ? [] : [{ effect: "lost-work", names: nouns }];
  return paths
    .slice(0, LIMITS.files)
    .map((given) => resolvePath(folder, given))
    .filter(
      (path) => !DISPOSABLE.test(path.slice(folder.length)) && workspace.hasUnsaved(folder, kinds, path) !== false,
    )
    .map((path) => ({ effect: "lost-work", path, names: nouns, unlessCreated: noun === "@untracked" }));
}

export function discard(verb: string, given: string[], folder: string, workspace: Workspace): Behaviour | undefined {
  const args = withWholeOptions(given, OPTIONS);
  const options = new Arguments(args, VALUED);
  const isWorktree = verb === "worktree" && options.operands[0] === "remove" && options.has("-f", "--force");
  const loss: Loss | undefined = isWorktree
    ? { kinds: ["changed", "untracked"], paths: [] }
    : lossBy(verb, args, options);
  const row = HISTORY.find(([name]) => name === verb);
  const names = row && matchRow(row, argumentText(args));
  const repository = isWorktree ? resolvePath(folder, options.operands[1] ?? ".") : folder;
  const dropsStash = verb === "stash" && args[0] === "drop";
  if (!(loss ?? names ?? dropsStash) || workspace.placeOf(`${repository}/.git`) === "scratch") return undefined;
  if (loss) return { effects: effectsOfLoss(loss, repository, workspace) };
  if (dropsStash)
    return { effects: [{ effect: "lost-work", names: ["@stash"], path: stashFile(folder), unlessCreated: true }] };
  const [branch, another] = verb === "branch" ? options.operands : [];
  const own = branch !== undefined && another === undefined && { path: branchFile(branch), unlessCreated: true };
  return { effects: [{ effect: "lost-work", names, ...own }] };
}

export const otherVersionControl: Describe = (_invocation, _workspace, text) =>
  /^ (?:revert|restore|abandon|purge|strip|(?:update|up) (?:-C|--clean)) /.test(text())
    ? having("lost-work", ["@changes"])
    : undefined;

/** Names for a branch, and for a stash that was applied, among the files that a session remembers. */
export const branchFile = (name: string): string => `/.git-branch/${name.replaceAll("/", ":")}`;
export const stashFile = (folder: string): string => `/.git-stash/${folder.replaceAll("/", ":")}`;
