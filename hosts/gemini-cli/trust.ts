// In a folder that the user has not trusted, Gemini CLI runs no hook, not even the user's own. This only reads what
// the user has decided.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { failure, type Problem, warning } from "../../common/findings.ts";
import type { Project } from "../agent.ts";
import { readSettings } from "../obstacles.ts";
import { geminiFolder } from "./folder.ts";
import { settingsPaths } from "./settings.ts";

const FIX = "Start `gemini` there, and trust the folder when it asks, or under /permissions.";

export const TRUST_SWITCH = "security.folderTrust.enabled";

export function trustPath(): string {
  return process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(), "trustedFolders.json");
}

/** The longest path first, since that decides. */
function readRules(): { folder: string; isTrusted: boolean }[] {
  const rules = Object.entries(readSettings([trustPath()])[0]?.get([]) ?? {});
  return rules
    .sort(([one], [other]) => other.length - one.length)
    .map(([path, level]) => {
      const folder = level === "TRUST_PARENT" ? dirname(path) : path;
      return { folder: existsSync(folder) ? realpathSync(folder) : folder, isTrusted: level !== "DO_NOT_TRUST" };
    });
}

function trustsEveryFolder(): boolean {
  const values = readSettings(settingsPaths(null)).flatMap((file) => file.get(TRUST_SWITCH.split(".")) ?? []);
  return values.at(-1) === false || process.env.GEMINI_CLI_TRUST_WORKSPACE === "true";
}

/** `isSetUp`: the user has asked for this very project to be recorded. */
export function untrustedFolders(project: Project, isSetUp: boolean): Problem[] {
  if (trustsEveryFolder()) return [];
  const message = (folder: string): string => `Gemini CLI runs no hook in ${folder}, which you have not trusted.`;
  const rules = readRules();
  if (project === null)
    return rules.flatMap(({ folder, isTrusted }) => (isTrusted ? [] : warning(message(folder), FIX)));
  const rule = rules.find(({ folder }) => join(project, sep).startsWith(join(folder, sep)));
  return rule?.isTrusted ? [] : [(rule || isSetUp ? failure : warning)(message(project), FIX)];
}
