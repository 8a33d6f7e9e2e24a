// HEAD, and how it has moved. These few commands have to run in the project's own git folder, and none of them looks at a file.
import { join } from "node:path";
import { stampOf } from "../../../common/files.ts";
import { CHANGES } from "../limits.ts";
import { runGit } from "./git.ts";
import { commonFolderOf, statsOf } from "./locate.ts";

/** An entry of the reflog. */
export interface Move {
  sha: string;
  when: string;
  action: string;
  subject: string;
}

/** Moves in a row other than by a plain commit: git, and not an editor, has then changed the files. */
export interface Jump {
  from?: string;
  to?: string;
}

export interface Head {
  commit?: string;
  branch?: string;
  /** Newest first. */
  moves: Move[];
  stamp: string;
  /** When it last moved. */
  time: number;
}

const NO_PROGRAMS = ["log.showSignature", "log.mailmap", "core.fsmonitor"].flatMap((key) => ["-c", `${key}=false`]);
const MAKES_COMMIT =
  /^(?:commit|cherry-pick|revert|am)\b(?!.*: fast-forward$)|^(?:merge|pull)\b.*: Merge made|^(?:rebase|pull)\b[^:]*\((?:pick|squash|fixup|reword|edit|continue|merge)\)/;
/** So many entries in a row tell where the reflog stood, since one alone may be repeated. */
const LANDMARK_ENTRIES = 4;

function filesOf(gitFolder: string): string[] {
  return ["HEAD", "logs/HEAD", "reftable/tables.list"].map((name) => join(gitFolder, name));
}

function stampOfBranch(gitFolder: string, branch: string | undefined): string {
  return branch === undefined ? "" : stampOf(join(commonFolderOf(gitFolder), "refs/heads", branch));
}

export function hasMoved(gitFolder: string, { stamp, branch }: Head): boolean {
  return stamp !== filesOf(gitFolder).map(stampOf).join() + stampOfBranch(gitFolder, branch);
}

export async function readHead(gitFolder: string): Promise<Head> {
  const stamp = filesOf(gitFolder).map(stampOf).join();
  const git = async (...args: string[]): Promise<string> =>
    (await runGit([...NO_PROGRAMS, ...args], { env: { GIT_DIR: gitFolder }, mayFail: true })).toString().trimEnd();
  const format = ["--format=%H%x00%gd%x00%gs%x00%s", "--date=raw", "--encoding=UTF-8", "--no-patch", "--no-notes"];
  const [commit, reference, reflog] = await Promise.all([
    git("rev-parse", "--quiet", "--verify", "HEAD^{commit}"),
    git("symbolic-ref", "--quiet", "HEAD"),
    git("log", "--walk-reflogs", `--max-count=${CHANGES.reflogEntries}`, ...format, "HEAD", "--"),
  ]);
  const branch = /^refs\/heads\/(.+)/.exec(reference)?.[1];
  const moves = reflog.split("\n").flatMap((line) => {
    const [sha = "", when = "", action = "", subject = ""] = line.split("\0");
    return sha ? [{ sha, when, action, subject }] : [];
  });
  const time = Math.max(...filesOf(gitFolder).map((file) => statsOf(file)?.ctimeMs ?? 0));
  return { commit: commit || undefined, branch, moves, stamp: stamp + stampOfBranch(gitFolder, branch), time };
}

/** The commits that were made between two looks, oldest first, and the jumps. */
export function movesBetween(earlier: Head, later: Head): { commits: Move[]; jumps: Jump[] } {
  const landmark = earlier.moves.slice(0, LANDMARK_ENTRIES);
  const isSame = (one: Move, other?: Move): boolean => JSON.stringify(one) === JSON.stringify(other);
  const found = later.moves.findIndex((_, at) =>
    landmark.every((move, offset) => isSame(move, later.moves[at + offset])),
  );
  const moves = later.moves.slice(0, landmark.length === 0 ? undefined : Math.max(found, 0)).reverse();
  const steps = [...moves, { sha: later.commit, action: "unknown" }];
  const jumps: Jump[] = [];
  for (const [at, { sha: to, action }] of steps.entries()) {
    const [from, last] = [at === 0 ? earlier.commit : steps[at - 1]?.sha, jumps.at(-1)];
    if (action.startsWith("commit") || to === from) continue;
    if (last && last.to === from) last.to = to;
    else jumps.push({ from, to });
  }
  return { commits: moves.filter(({ action }) => MAKES_COMMIT.test(action)), jumps };
}
