import { parseConfig } from "../../config/parse.ts";
import { settingsOf } from "../../prepare/settings.ts";
import { SimulatedSession } from "./simulated-session.ts";

export const PROJECT = "/home/dev/project";
export const GITHUB_TOKEN = ["ghp", "R4nd0mK3yQ7w9Zx2Lp8Vt5Nc1Bm6Hy3Js0Df"].join("_");

export const UNSAVED = {
  changed: ["src/app.js"],
  untracked: ["notes.md", "drafts/"],
  ignored: [".env", "node_modules/"],
};
export const CLEAN_TREE = { changed: [], untracked: [], ignored: ["node_modules/"] };

/** The project is on a feature branch, and has an `.env`. What is unsaved there is known only if it is given. */
export function repositoryWith(unsaved?: Repository["unsaved"], branch = "topic") {
  const present = ["", "/.env", "/node_modules/.bin/orval", "/src/app.js", "/notes.md"].map((path) => PROJECT + path);
  return (path: string): Repository => ({
    exists:
      present.includes(path) || /^\/(?:etc|home\/dev\/(?:Documents(?!\/a\.txt\/)|\.(?:ssh|claude|\w+rc)))/.test(path),
    ...(path.startsWith(PROJECT) && { root: PROJECT, branch, unsaved }),
  });
}

export function session(toml = "", cwd = PROJECT) {
  const config = parseConfig(toml, "config.toml");
  const simulated = new SimulatedSession(
    settingsOf({ config, fingerprintKey: Buffer.alloc(32, 7), home: "/home/dev/.local/share/receipts" }),
    cwd,
  );
  return Object.assign(simulated, {
    repositoryOf: repositoryWith(),
    bash: (command: string) => simulated.start("Bash", { command }),
    /** Returns the sequence of the page's receipt. */
    browse: (page: string) =>
      simulated.end("WebFetch", { url: "https://blog.example.org/post" }, { result: page }).sequence,
    ran(tool: string, input: any, output: any = "") {
      simulated.start(tool, input);
      return simulated.end(tool, input, output).sequence;
    },
  });
}

/** One command a line, with `⏎` for a line break. These are text for the classifier, and are never run. */
export const lines = ({ raw: [text = ""] }: TemplateStringsArray) =>
  text
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("\\${", "${").replaceAll("\\`", "`"))
    .filter(Boolean);

/** The commands whose rule is another than `rule`, each in a session of its own that `prepare` has set up. */
export function notMeeting(
  rule: string | undefined,
  commands: string[],
  prepare?: (agent: ReturnType<typeof session>) => unknown,
) {
  return commands.flatMap((command) => {
    const agent = session();
    prepare?.(agent);
    const found = agent.bash(command).rule;
    return found === rule ? [] : `${found}: ${command}`;
  });
}
