// A project that has asked for lessons, by having a `.receipts.toml`.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { InputError } from "../../../common/errors.ts";
import { parseToml } from "../../../daemon/config/parse.ts";
import { digestOf } from "../../../receipt/digest.ts";
import { LIMITS, READ_ONLY } from "../limits.ts";
import { PROJECT_FILE, projectFileOf } from "./root.ts";

const words = z
  .array(z.string(), { error: 'expected a list of words, such as ["npm", "test"], since no shell is used' })
  .refine((list) => list[0] !== "" && !list.join().includes("\0"), "expected a program, and no NUL character");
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

export function readProject(root: string): Project {
  const file = projectFileOf(root) ?? join(root, PROJECT_FILE);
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
