import type { WorkspaceDetails } from "../../receipt/types.ts";
import { runGit } from "../changes/index.ts";

/** Those of these names, such as `COMMIT:PATH`, that the repository has an object for. */
export async function knownAmong(names: string[], root: string): Promise<Set<string>> {
  const unique = [...new Set(names)].filter((name) => !name.includes("\n"));
  if (unique.length === 0) return new Set();
  const found = await runGit(["cat-file", "--batch-check=known"], {
    cwd: root,
    input: `${unique.join("\n")}\n`,
    mayFail: true,
  });
  const answers = found.toString().split("\n");
  return new Set(unique.filter((_, at) => answers[at] === "known"));
}

/**
 * Another folder is the same project, as a worktree or a clone is, if a commit that it was at is known here.
 * That holds for all its looks of the same `session`, where they have one.
 */
export async function inSameProject<Look extends { found?: WorkspaceDetails; session?: string }>(
  looks: Look[],
  root: string,
): Promise<Look[]> {
  const isElsewhere = ({ found }: Look): boolean => found !== undefined && found.root !== root;
  const placeOf = ({ session, found }: Look): string => `${session}\0${found?.root}`;
  const heads = looks.filter(isElsewhere).flatMap(({ found }) => found?.head ?? []);
  const known = await knownAmong(heads, root);
  const places = new Set(looks.filter((look) => !isElsewhere(look) || known.has(look.found?.head ?? "")).map(placeOf));
  return looks.filter((look) => places.has(placeOf(look)));
}
