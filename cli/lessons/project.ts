// A project that has asked for lessons, by having a `.receipts.toml`.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { parseToml } from "../../daemon/config/parse.ts";
import { InputError } from "../../daemon/errors.ts";
import { LIMITS, READ_ONLY } from "../../daemon/lessons/limits.ts";
import { digestOf } from "../../receipt/digest.ts";

export const PROJECT_FILE = ".receipts.toml";

const words = z.array(z.string().regex(/^[^\0]+$/, "expected a word that is not empty"), {
  error: 'expected a list of words, such as ["npm", "test"], since no shell is used',
});
const names = z.array(z.string().trim().min(1));

const fileSchema = z.strictObject({
  lessons: z.strictObject({
    verifier: words.default([]),
    sandbox: words.default([]),
    env: z.array(z.string().regex(/^\w+$/, "expected the name of a variable")).default([]),
    timeout_seconds: z.number().positive().max(LIMITS.longestVerifierSeconds).default(LIMITS.verifierSeconds),
    holdout: z.number().min(0).max(1).default(LIMITS.holdout),
    read_only_tools: names.default(READ_ONLY.tools),
    read_only_commands: names.default(READ_ONLY.commands),
  }),
});

export type ProjectSettings = z.infer<typeof fileSchema>["lessons"];

export interface Project {
  /** A real path. */
  root: string;
  file: string;
  settings: ProjectSettings;
  /** Of the very bytes that `settings` came from. */
  digest: string;
}

/** The nearest folder from `folder` up that has the file. The search ends at the top of a repository. */
export function findRoot(folder: string): string | undefined {
  if (existsSync(join(folder, PROJECT_FILE))) return realpathSync(folder);
  return existsSync(join(folder, ".git")) || dirname(folder) === folder ? undefined : findRoot(dirname(folder));
}

export function currentRoot(): string {
  const root = findRoot(process.cwd());
  if (root !== undefined) return root;
  throw new InputError(
    `There is no ${PROJECT_FILE} here. Go to your project, or run \`receipts setup claude-code --lessons\` in it.`,
  );
}

export function readProject(root: string): Project {
  const file = join(root, PROJECT_FILE);
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > LIMITS.projectFileBytes) {
    throw new InputError(`${file} must be a regular file of at most ${LIMITS.projectFileBytes} bytes.`);
  }
  const bytes = readFileSync(file);
  const { lessons: settings } = parseToml(fileSchema, new TextDecoder().decode(bytes), file);
  return { root, file, settings, digest: digestOf(bytes) };
}

export function placeholderAdvice({ file }: Project): string {
  return `${file} names no verifier yet. Set one, such as verifier = ["make", "check"], then run \`receipts trust\`.`;
}
