// The files that decide what the verifier does, as opposed to the code and tests that it checks.
import { readFileSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { isObject, type JsonObject } from "../../../receipt/json.ts";
import { LIMITS } from "../limits.ts";
import { SOURCE_FILE } from "../test-paths.ts";
import type { Project } from "./project.ts";

/** Empty for what is no regular file of a bounded size: a pipe would never end. */
export function textOf(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.surveyFileBytes ? new TextDecoder().decode(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

function manifestIn(text: string): JsonObject {
  try {
    const manifest: unknown = JSON.parse(text);
    return isObject(manifest) ? manifest : {};
  } catch {
    return {};
  }
}

const wordsIn = (text: string): string[] => text.split(/[\s"'`;&|()=<>]+/).filter(Boolean);

/** The scripts of a package that these words lead to, by name or through one another. */
function scriptsReached({ scripts }: JsonObject, words: string[]): Map<string, string> {
  const reached = new Map<string, string>();
  const names = new Set(words);
  for (const word of names) {
    for (const name of [`pre${word}`, word, `post${word}`]) {
      const script = isObject(scripts) ? scripts[name] : undefined;
      if (typeof script !== "string") continue;
      reached.set(name, script);
      for (const next of wordsIn(script)) names.add(next);
    }
  }
  return reached;
}

const whole = (text: string): string => text;
const linesWith =
  (pattern: RegExp) =>
  (text: string): string =>
    text
      .split(/\r?\n/)
      .filter((line) => pattern.test(line))
      .join("\n");
const sectionsNamed =
  (pattern: RegExp) =>
  (text: string): string =>
    text
      .split(/^(?=\[)/m)
      .filter((section) => pattern.test(section))
      .map((section) => section.trim())
      .join("\n");

function packageSettings(text: string, verifier: string[]): string {
  const manifest = manifestIn(text);
  const runners = ["jest", "mocha", "ava", "tap", "vitest"].flatMap((name) => manifest[name] ?? []);
  return [...scriptsReached(manifest, verifier), ...runners].map((part) => JSON.stringify(part)).join();
}

/** By a file's name, the part of it that steers a test runner. So a new dependency is no edit of the verifier. */
const RUNNER_SETTINGS: readonly [RegExp, (text: string, verifier: string[]) => string][] = [
  [/^package\.json$/, packageSettings],
  [/^(?:(?:jest|vitest|ava|playwright|karma)\.(?:config|conf|workspace)\..+|\.mocharc.*|\.taprc|\.rspec)$/, whole],
  [/^\.npmrc$/, linesWith(/script|node-options/)],
  [/^(?:\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|.+\.runsettings)$/, whole],
  [/^conftest\.py$/, linesWith(/collect_ignore|def pytest_|exit/)],
  [/^(?:pyproject\.toml|setup\.cfg)$/, sectionsNamed(/^\[tool[.:]pytest/)],
  [/^Cargo\.toml$/, linesWith(/^\s*(?:(?:doc|auto)?tests?|harness|exclude|default-members)\s*=/)],
  [/\.(?:[cf]sproj|vbproj|props)$/, linesWith(/IsTestProject|Compile Remove|TestCaseFilter|RunSettings/)],
];

/** Empty for a file that has no say in what the verifier does. */
export function runnerSettingsIn(path: string, verifier: string[]): string {
  return RUNNER_SETTINGS.find(([name]) => name.test(basename(path)))?.[1](textOf(path), verifier) ?? "";
}

const RECIPES = new Map([
  ["make", ["Makefile", "makefile", "GNUmakefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml"]],
  ["rake", ["Rakefile"]],
]);

/** The project's own programs that the verifier names, directly or in a package's script. Relative paths. */
export function programsOf({ root, settings: { sandbox, verifier } }: Project): string[] {
  const direct = [...sandbox, ...verifier].flatMap((word) => [word, ...wordsIn(word)]);
  const scripts = scriptsReached(manifestIn(textOf(join(root, "package.json"))), direct);
  const words = [...direct, ...[...scripts.values()].flatMap(wordsIn)];
  const programs = words.filter((word) => SOURCE_FILE.test(word) || /^(?:\.|bin|scripts?)\/[^.]+$/.test(word));
  const paths = [...programs, ...words.flatMap((word) => RECIPES.get(word) ?? [])].map((word) =>
    relative(root, resolve(root, word)),
  );
  return [...new Set(paths)].filter(
    (path) => !path.startsWith("..") && !isGenerated(path) && textOf(join(root, path)) !== "",
  );
}

/** What is fetched or built, and not written. */
export function isGenerated(path: string): boolean {
  return /(?:^|\/)(?:node_modules|site-packages|vendor|target|dist|build|obj|__pycache__|venv|\.(?:git|venv|tox|next|cache|claude))(?:\/|$)/.test(
    path,
  );
}
