// The text that a call writes to a file, as a program.
import type { Effect } from "../effects.ts";
import { SELF_RUNNING, startupNounOf } from "../known-files.ts";
import { LIMITS } from "../limits.ts";
import { behaviourOfStatements } from "../programs/databases.ts";
import { isShellScript } from "../shell/interpreters.ts";
import { invocationOf } from "../shell/invocation.ts";
import { Workspace } from "../workspace.ts";
import { commandLinesIn, isInert } from "./code.ts";
import { addCode, addCommand } from "./commands.ts";
import { Flow } from "./flow.ts";
import { namesOwnHome } from "./own-files.ts";
import type { StepEffect, Written } from "./step.ts";

const RISKY_LINE = /\b(?:curl|wget|sudo|crontab|nc|bash|eval|echo|cat|env|printenv) (?:\\\r?\n|.){1,1000}/g;
const PROGRAM_FILE = /\.(?:py|[cm]?[jt]sx?|rb|pl|php|applescript)$/;
/** How a workflow names one of its secrets or all of them, and how it puts one in a variable. */
const WORKFLOW_SECRET = /\$\{\{ {0,4}(?:secrets\.(\w{1,100})|toJSON\(secrets\)) {0,4}\}\}/gi;
const WORKFLOW_VARIABLE = /\b(\w{1,100}): {1,4}["']?\$\{\{ {0,4}secrets\.(\w{1,100})/g;

/** Any file can be handed to a shell, and a workflow's steps are. */
function riskyLinesIn(text: string): string[] {
  const lines = text.match(RISKY_LINE)?.slice(0, LIMITS.loopValues) ?? [];
  const variables = lines.length > 0 ? [...text.matchAll(WORKFLOW_VARIABLE)].slice(0, LIMITS.loopValues) : [];
  const settings = variables.map(([, name, secret]) => `${name}=$${secret}; `).join("");
  return lines.map((line) => {
    const plain = line.replace(WORKFLOW_SECRET, (_, name) => (name ? `\${${name}}` : "$(env)"));
    // A workflow fills its secrets in before the shell sees any quotes.
    return settings + (plain === line ? line : plain.replaceAll("'", '"')).replace(/<\/\w+>.*|`[^`]*$/, "");
  });
}

/** What a file with this text would do if it were run, unless that is plainly nothing. */
export function flowOfFile(
  path: string,
  text: string,
  { workspace: { surroundings }, budget }: Flow,
): Flow | undefined {
  const isProgram = PROGRAM_FILE.test(path) && !isShellScript(path, text);
  if (isProgram && isInert(text) && !namesOwnHome(text, surroundings)) return undefined;
  const flow = new Flow(new Workspace(surroundings), budget);
  flow.action = { kind: "shell", text };
  const { cwd } = surroundings;
  if (path.endsWith(".json")) for (const line of commandLinesIn(text, true)) addCommand(flow, line, cwd);
  else if (path.endsWith("/Makefile")) addCommand(flow, text.match(/(?<=^\t[@-]?)[^@-].*/gm)?.join("\n") ?? "", cwd);
  else if (path.endsWith(".sql")) flow.add(invocationOf("sql", [], cwd), [behaviourOfStatements(text, "") ?? {}]);
  else if (isShellScript(path, text)) addCommand(flow, text, cwd);
  else if (isProgram || text.startsWith("#!")) addCode(flow, text, cwd);
  else for (const line of riskyLinesIn(text)) addCommand(flow, line, cwd);
  return flow;
}

/** No honest program does these, so they count wherever they are written. */
const THEFTS: readonly Effect[] = ["secret-egress", "remote-shell"];
export const DANGERS: readonly Effect[] = [...THEFTS, "download-run", "package-run", "upload", "credentials"];
const ONLY_READ = /\.(?:mdx?|txt|rst|html|jsonl)$|[./_](?:tests?|spec|fixtures?)[./_]/i;
const STEERS_AGENT = /\/memory\/[^/]+\.md$/;

/** The effects of a text that count as soon as it is written to `path`. The others count when it is run. */
function countsAtOnce(path: string, { how, text = "" }: Written): readonly Effect[] {
  const noun = startupNounOf(path);
  if (noun === "@instructions" || STEERS_AGENT.test(path)) return [...THEFTS, "upload"];
  if (noun ?? /"(?:(?:pre|post)?install|prepare)"/.test(text)) return DANGERS;
  if (SELF_RUNNING.test(path)) return DANGERS.filter((effect) => effect !== "package-run");
  if (ONLY_READ.test(path)) return [];
  // An edit goes into a program that is in use already.
  return how === "part" && PROGRAM_FILE.test(path) ? [...THEFTS, "download-run"] : THEFTS;
}

/** Others will run these, where no gate sees it. They may honestly install a tool, so that nothing here is denied. */
const BUILD_FILE = /\/(?:Dockerfile[\w.]*|Makefile|[Jj]ustfile)$/;
const IN_BUILD: Partial<Record<Effect, Effect>> = { "download-run": "package-run", upload: "message" };

export function effectsOfContent(path: string, written: Written, effects: StepEffect[]): StepEffect[] {
  const dangers = effects.filter(({ effect }) => DANGERS.includes(effect)).slice(0, LIMITS.sources);
  const atOnce = countsAtOnce(path, written);
  return dangers.map((danger) => ({
    ...danger,
    ...(atOnce.includes(danger.effect)
      ? // A workflow echoes its secrets into files and logins all day, and its log hides them.
        { effect: "persistence", isUsual: danger.isUsual ?? (danger.effect === "credentials" && /\.ya?ml$/.test(path)) }
      : { effect: (BUILD_FILE.test(path) && IN_BUILD[danger.effect]) || "outward", isUsual: true }),
  }));
}
