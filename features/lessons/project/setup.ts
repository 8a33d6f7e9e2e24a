// What `setup claude-code --lessons` adds.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import type { JsonObject } from "../../../receipt/json.ts";
import { LIMITS } from "../limits.ts";
import { findRoot, PROJECT_FILE } from "./root.ts";

const HOOK_WORDS = ["lessons", "hook"];

/** By a file's name and, where the name alone says too little, its content. The first row that fits counts. */
const VERIFIERS: readonly { name: RegExp; content?: RegExp; verifier: string[] }[] = [
  { name: /^package\.json$/, content: /"test"\s*:\s*"(?!echo \\"Error: no test)/, verifier: ["npm", "test"] },
  { name: /^Cargo\.toml$/, verifier: ["cargo", "test"] },
  { name: /^go\.(mod|work)$/, verifier: ["go", "test", "./..."] },
  { name: /\.(slnx?|[cf]sproj|vbproj)$/, verifier: ["dotnet", "test"] },
  {
    name: /^(pytest\.(ini|toml)|conftest\.py|pyproject\.toml|setup\.(py|cfg)|tox\.ini|test_.*\.py)$/,
    verifier: ["pytest"],
  },
  { name: /^requirements.*\.txt$/, content: /^pytest\b/m, verifier: ["pytest"] },
];

export function detectVerifier(folder: string): string[] | undefined {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return VERIFIERS.find(({ name, content }) =>
    files.some(
      (file) => name.test(file.name) && (content?.test(readFileSync(join(folder, file.name), "utf8")) ?? true),
    ),
  )?.verifier;
}

function projectFileFor(verifier: string[] | undefined): string {
  const advice = verifier ? "" : '# Nothing runs until you name one, such as ["make", "check"].\n';
  return `[lessons]
# The program whose exit code says whether the project works. It runs with no shell, and only after \`receipts trust\`.
${advice}verifier = [${(verifier ?? []).map((word) => JSON.stringify(word)).join(", ")}]
# The share of sessions that get no lessons, against which their worth is measured.
holdout = ${LIMITS.holdout}
`;
}

function prepareProject(folder: string): string[] {
  const root = findRoot(folder);
  if (root !== undefined) return [`${join(root, PROJECT_FILE)} is there already, and stays as it is.`];
  // There the file would stand for every folder below, most of which are no project.
  if (dirname(folder) === folder || (existsSync(homedir()) && realpathSync(homedir()) === folder)) {
    return [`${folder} is no project, so it gets no ${PROJECT_FILE}. Run this again in each project that is to learn.`];
  }
  const [file, verifier] = [join(folder, PROJECT_FILE), detectVerifier(folder)];
  writeFileSync(file, projectFileFor(verifier), { flag: "wx" });
  return [
    verifier
      ? `${file} names \`${verifier.join(" ")}\` as the verifier.`
      : `${file} has a placeholder, since no test runner was found. Name your verifier there.`,
  ];
}

/** In a rule, `//` begins an absolute path, and a rule for `Edit` covers every tool that writes files. */
function denyRules({ home }: Paths): string[] {
  const commands = ["receipts trust", "*/receipts trust", "npx receipts trust", "npx tool-receipts trust"];
  return [
    `Read(/${home}/**)`,
    `Edit(/${home}/**)`,
    "Edit(~/.claude/**)",
    "Edit(**/.claude/**)",
    `Edit(**/${PROJECT_FILE})`,
    ...commands.map((command) => `Bash(${command}*)`),
  ];
}

/** Gives the project its `.receipts.toml` where it has none. Returns the lines to print. */
export function setUpLessons(paths: Paths, folder: string): string[] {
  return [
    ...prepareProject(realpathSync(folder)),
    "Lessons are on in projects that have this file. There, redacted words from your prompts are kept.",
    "The verifier runs only once you have run `receipts trust` in the project.",
    "To keep the agent away from the receipts, the hooks and that trust, add this to your Claude Code settings:",
    ...JSON.stringify({ permissions: { deny: denyRules(paths) } }, null, 2).split("\n"),
    "These rules stop the file tools and plain commands only. Bash can still write there, unless you restrict or sandbox it.",
  ];
}

/** The hooks that run beside the recording ones, by event. `start`: another hook of SessionStart starts the daemon. */
export function lessonsEntries(paths: Paths, { start }: { start: boolean }): Map<string, JsonObject> {
  const entry = (...more: string[]): JsonObject => ({
    type: "command",
    command: paths.launcher,
    args: [...HOOK_WORDS, ...more],
    timeout: LIMITS.hookSeconds,
  });
  return new Map([
    ["SessionStart", start ? entry("--wait") : entry()],
    ["Stop", entry()],
  ]);
}

/** The home that an entry reports to, if it is one of `lessonsEntries`. */
export function homeOfLessonsEntry({ command, args }: JsonObject): string | undefined {
  const isOurs = Array.isArray(args) && HOOK_WORDS.every((word, at) => args[at] === word);
  return isOurs && typeof command === "string" ? /^(.+)\/bin\/receipts$/s.exec(command)?.[1] : undefined;
}
