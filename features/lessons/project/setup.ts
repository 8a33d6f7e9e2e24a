// What `setup --lessons` adds.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import type { Agent, AgentEvent } from "../../../hosts/agent.ts";
import type { NewHook } from "../../../hosts/hook-file.ts";
import { LIMITS } from "../limits.ts";
import { findRoot, PROJECT_FILE, projectFileOf } from "./root.ts";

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
# The share of sessions that get no lessons, so that the two groups can be compared.
holdout = ${LIMITS.holdout}
`;
}

function prepareProject(folder: string): string[] {
  const root = findRoot(folder);
  if (root !== undefined) return [`${projectFileOf(root)} is there already, and stays as it is.`];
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

/** Gives the project its `.receipts.toml` where it has none. Returns the lines to print. */
export function setUpLessons(paths: Paths, folder: string, agents: Agent[]): string[] {
  return [
    ...prepareProject(realpathSync(folder)),
    "Lessons are on in projects that have this file. There, redacted words from your prompts are kept.",
    "The verifier runs only once you have run `receipts trust` in the project.",
    ...agents.flatMap(({ advice }) => advice.lessons?.(paths.home, PROJECT_FILE) ?? []),
  ];
}

/** An event's hooks, in order. `waits`: the hook of the session's start may have to start the daemon. */
export function withLessonsHook(
  recording: NewHook,
  paths: Paths,
  agent: Agent,
  event: AgentEvent,
  waits: boolean,
): NewHook[] {
  const { name, role, argument } = event;
  if (role !== "session-start" && role !== "early-prompt" && role !== "turn-end") return [recording];
  const words = [paths.launcher, "lessons", "hook", "--host", agent.id];
  if (argument !== undefined) words.push("--event", argument);
  if (waits && role !== "turn-end") words.push("--wait");
  const hook = { event: name, words, timeoutSeconds: LIMITS.hookSeconds };
  // A prompt opens a run only in a session that is enrolled by then.
  return role === "early-prompt" ? [hook, recording] : [recording, hook];
}
