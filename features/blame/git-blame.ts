import { alignLines, linesOf, runGit } from "../changes/index.ts";

/** The commit that git's own blame gives a line. */
export interface GitOrigin {
  commit: string;
  author: string;
  /** Milliseconds since 1970. */
  time: number;
}

export interface GitBlame {
  /** For each of the file's lines. `undefined` where it is not committed. */
  origins: (GitOrigin | undefined)[];
  /** The file is as it is in `HEAD`. */
  isCommitted: boolean;
  /** The names that the file has had. */
  paths: string[];
}

const SETTINGS = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
/** Git fails where its settings name a file of commits to ignore, and the project has none. */
const BLAME = ["blame", "--porcelain", "--no-textconv", "--no-ignore-revs-file"];

/** Git is given the committed file, since it would pass the working tree's through the filters that the project names. */
export async function gitBlame(root: string, path: string, lines: string[]): Promise<GitBlame> {
  const output = await runGit([...SETTINGS, ...BLAME, "HEAD", "--", path], { cwd: root, mayFail: true });
  const [commits, paths] = [new Map<string, GitOrigin>(), new Set<string>()];
  const [committed, origins]: [string[], GitOrigin[]] = [[], []];
  let origin: GitOrigin = { commit: "", author: "", time: 0 };
  for (const line of linesOf(output)) {
    if (line.startsWith("\t")) {
      committed.push(line.slice(1).trimEnd());
      origins.push(origin);
      continue;
    }
    const [name, value] = [line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" ") + 1, -1)];
    if (name.length >= 40) commits.set(name, (origin = commits.get(name) ?? { commit: name, author: "", time: 0 }));
    else if (name === "author") origin.author = value;
    else if (name === "author-time") origin.time = Number(value) * 1000;
    else if (name === "filename") paths.add(value);
    else if (name === "previous") paths.add(value.slice(value.indexOf(" ") + 1));
  }
  const aligned = alignLines(
    committed,
    lines.map((line) => line.trimEnd()),
  );
  const isCommitted = output.length > 0 && committed.length === lines.length && !aligned.includes(-1);
  return { isCommitted, origins: Array.from(aligned, (at) => origins[at]), paths: [...paths] };
}
