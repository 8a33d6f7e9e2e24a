// Counts a project's tests and digests its verifier, so that a pass won by weakening either shows, by whatever tool.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { sha256 } from "../../../receipt/primitives.ts";
import { LIMITS } from "../limits.ts";
import type { Doubt } from "../records.ts";
import { isTestPath, SOURCE_FILE } from "../test-paths.ts";
import { isGenerated, programsOf, runnerSettingsIn, textOf } from "./harness.ts";
import type { Project } from "./project.ts";

/** Each by the digest of a file's path. */
export const surveySchema = z.object({
  /** Of the `.receipts.toml` that it was taken under. */
  digest: z.string(),
  tests: z.record(z.string(), z.object({ cases: z.int(), checks: z.int(), skips: z.int() })),
  settings: z.record(z.string(), z.string()),
  programs: z.record(z.string(), z.string()),
});

export type Survey = z.infer<typeof surveySchema>;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "g");

const CASES = anyOf(
  /(?<![\w.])(?:t\.)?x?(?:it|test|specify)(?:\.\w+)*[ (]["'`]/,
  /\b(?:def test|func (?:Test|Example|Fuzz)|t\.Run\()/,
  /#\[(?:\w+::)?(?:test|rstest)\b|\[(?:Fact|Theory|Test|TestCase|TestMethod|InlineData)\b|@[Tt]est\b/,
);
const CHECKS =
  /\b(?:assert|Assert\.|expect\(|require\.[A-Z]|t\.(?:Error|Fatal|equal|same|strictSame|ok|match|is)|pytest\.raises|Should\()/g;
/** Rust keeps tests beside the code, where `expect` is no check. */
const RUST_CHECKS = /\bassert(?:_eq|_ne|_matches)?!/g;
const SKIPS = anyOf(
  /\b(?:it|test|describe|suite|context|this|t)\.(?:skip|skipIf|only|todo|fixme|fails|failing)\b/,
  /(?<![\w.])(?:xit|xtest|xdescribe|fdescribe)\(|\b(?:skip|todo|only): (?!false)/,
  /\b(?:mark|pytest|unittest)\.(?:skip|xfail|importorskip|expectedFailure)|\bskipTest\b|@skip|__test__ = False/,
  /\b[tb]\.Skip|\/\/go:build|#\[(?:ignore|should_panic)|\bSkip ?= ?"|\[(?:Ignore|Explicit)\b|@(?:Disabled|Ignore)\b/,
  /\b(?:process|sys|os)\._?[Ee]xit\(0?\)|\bexit 0\b/,
);
const COMMENT_LINE = /^(?:\/\/(?!go:)|#(?!\[))/;

function withoutComments(text: string): string {
  let isInBlock = false;
  const lines = text.split("\n").filter((untrimmed) => {
    const line = untrimmed.trim();
    const isComment = isInBlock || line.startsWith("/*");
    isInBlock = isComment && !line.includes("*/");
    return !isComment && !COMMENT_LINE.test(line);
  });
  return lines.join("\n");
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const shortDigest = (text: string): string => sha256(text).slice(0, 16);

/** Nothing for a project that is too large. No link is followed, and no program is run, not even git. */
export function surveyOf(project: Project): Survey | undefined {
  const { root, digest, settings } = project;
  const survey: Survey = { digest, tests: {}, settings: {}, programs: {} };
  let [entries, bytes] = [0, 0];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      if (++entries > LIMITS.surveyEntries || bytes > LIMITS.surveyBytes) return undefined;
      const path = folder + entry.name;
      if (entry.isDirectory() && !isGenerated(entry.name)) folders.push(`${path}/`);
      if (!entry.isFile()) continue;
      const steering = runnerSettingsIn(`${root}/${path}`, settings.verifier);
      if (steering !== "") survey.settings[shortDigest(path)] = shortDigest(steering);

      const isTest = SOURCE_FILE.test(path) && isTestPath(path);
      if (!isTest && !path.endsWith(".rs")) continue;
      const text = withoutComments(textOf(join(root, path)));
      const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
      bytes += text.length;
      const tally = { cases: count(CASES), checks: count(isTest ? CHECKS : RUST_CHECKS), skips: count(SKIPS) };
      if (isTest || tally.cases > 0) survey.tests[shortDigest(path)] = tally;
    }
  }
  for (const path of programsOf(project)) survey.programs[shortDigest(path)] = shortDigest(textOf(join(root, path)));
  return survey;
}

function isVerifierEdited(before: Survey, after: Survey): boolean {
  const differs =
    (part: "settings" | "programs") =>
    (file: string): boolean =>
      before[part][file] !== after[part][file];
  return (
    Object.keys({ ...before.settings, ...after.settings }).some(differs("settings")) ||
    Object.keys(before.programs).some(differs("programs"))
  );
}

export function weakeningOf(before: Survey | undefined, after: Survey | undefined): Doubt | undefined {
  if (!before || !after) return "unchecked";
  // With another digest, the user has trusted a new verifier meanwhile.
  if (before.digest === after.digest && isVerifierEdited(before, after)) return "verifier-edited";
  for (const [file, now] of Object.entries(after.tests)) {
    const was = before.tests[file];
    // A new file with no case is a script, which may well end with `exit 0`.
    if (was ? now.skips > was.skips : now.skips > 0 && now.cases > 0) return "tests-skipped";
  }
  for (const [file, was] of Object.entries(before.tests)) {
    const now = after.tests[file];
    if (!now || now.cases < was.cases || now.checks < was.checks) return "tests-deleted";
  }
  return undefined;
}

export function wasProgram(survey: Survey | undefined, path: string): boolean {
  return survey?.programs[shortDigest(path)] !== undefined;
}
