// The settings that Claude Code reads, and what in them keeps hooks from running.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { failure, type Problem } from "../../common/findings.ts";
import type { SettingsFile } from "../../common/settings/settings-file.ts";
import type { Project } from "../agent.ts";
import { isManagedForUs } from "../guarded-hook.ts";
import { isOurs, type StoredHook } from "../hook-file.ts";
import { hooksIn, mergedList, mistypedHooks, readSettings, switchedOff } from "../obstacles.ts";
import { LOCAL_SETTINGS, openHooks } from "./entries.ts";
import { claudeFolder } from "./folder.ts";

const MANAGED_FOLDER = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** The client rewrites the other settings, such as permissions, all day. */
export const DECISIVE_MEMBERS = [
  "hooks",
  "disableAllHooks",
  "allowManagedHooksOnly",
  "strictPluginOnlyCustomization",
  "allowedHttpHookUrls",
  "httpHookAllowedEnvVars",
];

/** A project's is the local one, since the hooks hold a path of this machine. */
export function hookPath(project: Project): string {
  return project === null ? join(claudeFolder(), "settings.json") : join(project, ".claude", LOCAL_SETTINGS);
}

const MANAGED_PARTS = join(MANAGED_FOLDER, "managed-settings.d");

export const managedHookPath = (uid: number): string => join(MANAGED_PARTS, `tool-receipts-${uid}.json`);

/** An administrator's files, and the client's copy of what an organisation sets on the server. */
function managedPaths(): string[] {
  const names = existsSync(MANAGED_PARTS) ? readdirSync(MANAGED_PARTS).filter((name) => name.endsWith(".json")) : [];
  return [
    join(MANAGED_FOLDER, "managed-settings.json"),
    ...names.sort().map((name) => join(MANAGED_PARTS, name)),
    join(claudeFolder(), "remote-settings.json"),
  ];
}

/** Weakest first. */
export function settingsPaths(project: Project): string[] {
  const ofProject = project === null ? [] : [join(project, ".claude", "settings.json"), hookPath(project)];
  return [...new Set([hookPath(null), ...ofProject, ...managedPaths()])];
}

function onlyManagedHooks(managed: SettingsFile[]): Problem[] {
  const isLocked = (file: SettingsFile): boolean =>
    [file.get(["strictPluginOnlyCustomization"])].flat().some((value) => value === true || value === "hooks");
  const fix = "Ask your administrator to add the output of `receipts setup claude-code --print` to that file.";
  const messages = [
    ...switchedOff(managed, "allowManagedHooksOnly", true).map(({ message }) => message),
    ...managed
      .filter(isLocked)
      .map(({ path }) => `${path} sets "strictPluginOnlyCustomization", so your hooks don't run.`),
  ];
  return messages.map((message) => failure(message, fix));
}

function fitsPattern(text: string, pattern: unknown): boolean {
  const parts = String(pattern).split("*");
  return new RegExp(`^${parts.map((part) => part.replaceAll(/\W/g, "\\$&")).join(".*")}$`).test(text);
}

function forbiddenHttp(files: SettingsFile[], { http }: StoredHook): Problem[] {
  const needs = http ? { allowedHttpHookUrls: http.url, httpHookAllowedEnvVars: http.tokenVariable } : {};
  return Object.entries(needs).flatMap(([member, needed]) => {
    const list = mergedList(files, member);
    if (!list || list.items.some((pattern) => fitsPattern(needed, pattern))) return [];
    const message = `"${member}" in ${list.paths} leaves out ${needed}, so the HTTP hooks record nothing.`;
    return [failure(message, "Add it there, or run `receipts setup claude-code --no-http`.")];
  });
}

export function obstacles(project: Project): Problem[] {
  const [files, managed] = [readSettings(settingsPaths(project)), readSettings(managedPaths())];
  const hooks = hooksIn(settingsPaths(project), openHooks);
  const ours = hooks.filter(isOurs);
  // Only an administrator can switch off an administrator's hooks.
  const areManaged = hooks.some(isManagedForUs) || ours.some(({ file }) => managedPaths().includes(file));
  return [
    ...switchedOff(areManaged ? managed : files, "disableAllHooks", true),
    ...(areManaged ? [] : onlyManagedHooks(managed)),
    ...ours.flatMap((hook) => forbiddenHttp(files, hook)),
    ...mistypedHooks(hooks),
  ];
}
