// The commits of a range, and what each of them changes.
import { InputError } from "../../common/errors.ts";
import type { Clone } from "./clone.ts";
import { ABSENT, type Version, versionOf } from "./version.ts";

/** A file in which a commit differs from one of its parents. A rename is two of these. */
export interface Difference {
  path: string;
  after: Version;
  /** In each parent. A first commit has one, in which every file is absent. */
  parents: Version[];
  /** Of a merge: in each of its parents' latest common ancestors. */
  bases: Version[];
}

export interface RangeCommit {
  sha: string;
  tree: string;
  parents: string[];
  subject: string;
  differences: Difference[];
}

export interface CommitRange {
  /** Parents first. */
  commits: RangeCommit[];
  last: RangeCommit;
}

type Changed = Map<string, { before: Version; after: Version }>;

const DEEPEN = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`.";

/** What differs for each line of `COMMIT OTHER`, or of a first commit alone. */
async function compare(clone: Clone, lines: string[]): Promise<Changed[]> {
  const options = ["-r", "-z", "--root", "--always", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
  const output = await clone.run(["diff-tree", "--stdin", ...options], `${lines.join("\n")}\n`);
  const items = output.toString().split("\0").slice(0, -1).values();
  const all: Changed[] = [];
  for (const item of items) {
    if (!item.startsWith(":")) {
      all.push(new Map());
      continue;
    }
    const [oldMode = "", mode = "", oldId, id] = item.slice(1).split(" ");
    const versions = { before: versionOf({ mode: oldMode, id: oldId }), after: versionOf({ mode, id }) };
    all.at(-1)?.set(items.next().value ?? "", versions);
  }
  if (all.length !== lines.length) throw new Error("Git did not compare all of the commits.");
  return all;
}

function differencesOf(fromParents: Changed[], fromBases: Changed[]): Difference[] {
  return [...new Map(fromParents.flatMap((changed) => [...changed]))].map(([path, { after }]) => {
    const before = (changed: Changed): Version => changed.get(path)?.before ?? after;
    return { path, after, parents: fromParents.map(before), bases: fromBases.map(before) };
  });
}

async function listCommits(clone: Clone, range: string, isShallow: boolean): Promise<RangeCommit[]> {
  const format = ["--topo-order", "--reverse", "--encoding=UTF-8", "--format=%x00%H%x00%T%x00%P%x00%s"];
  const output = range.startsWith("-") ? undefined : await clone.attempt("rev-list", ...format, range, "--");
  if (!output) {
    const advice = isShallow ? `The clone is shallow. ${DEEPEN}` : "Give one such as main..HEAD, and fetch both ends.";
    throw new InputError(`Git does not know the range "${range}". ${advice}`);
  }
  const lines = output.toString().split("\n");
  return lines
    .filter((line) => line.startsWith("\0"))
    .map((line) => {
      const [, sha = "", tree = "", parents = "", subject = ""] = line.split("\0");
      return { sha, tree, parents: parents.split(" ").filter(Boolean), subject, differences: [] };
    });
}

/** Whether a shallow clone lacks what the commit has to be compared with. */
async function isCutOff(clone: Clone, { sha, parents }: RangeCommit, bases: string[]): Promise<boolean> {
  if (parents.length > 0) return parents.length > 1 && bases.length === 0;
  return /^tree \w+\nparent /.test((await clone.run(["cat-file", "commit", sha])).toString());
}

/** Throws an `InputError` unless the clone has all of the range, and that ends in one commit. */
export async function readRange(clone: Clone, range: string): Promise<CommitRange> {
  const isShallow = (await clone.ask("rev-parse", "--is-shallow-repository"))[0] === "true";
  const commits = await listCommits(clone, range, isShallow);
  const last = commits.at(-1);
  if (!last) throw new InputError(`The range "${range}" has no commits.`);
  const inner = new Set(commits.flatMap(({ parents }) => parents));
  if (commits.some((commit) => commit !== last && !inner.has(commit.sha)))
    throw new InputError(`The range "${range}" ends in more than one commit. Write it with two dots, as main..HEAD.`);

  const others: string[][] = [];
  for (const commit of commits) {
    const { sha, parents } = commit;
    const bases = parents.length > 1 ? await clone.ask("merge-base", "--all", "--octopus", ...parents) : [];
    if (isShallow && (await isCutOff(clone, commit, bases)))
      throw new InputError(`The clone is shallow, and lacks the history before ${sha}. ${DEEPEN}`);
    others.push(parents.length === 0 ? [sha] : [...parents, ...bases].map((other) => `${sha} ${other}`));
  }
  const compared = (await compare(clone, others.flat())).values();
  for (const [at, commit] of commits.entries()) {
    const own = (others[at] ?? []).flatMap(() => compared.next().value ?? []);
    commit.differences = differencesOf(own.splice(0, commit.parents.length || 1), own);
  }
  return { commits, last };
}

/** Gives the version that a commit has of any path. */
export async function versionsIn(clone: Clone, commit: string): Promise<(path: string) => Version> {
  const items = (await clone.run(["ls-tree", "-r", "-z", "--full-tree", commit])).toString().split("\0");
  const versions = new Map(
    items.map((item) => {
      const [mode = "", , id] = item.split(/[ \t]/, 3);
      return [item.slice(item.indexOf("\t") + 1), versionOf({ mode, id })];
    }),
  );
  return (path) => versions.get(path) ?? ABSENT;
}
