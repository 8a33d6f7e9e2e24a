// What writing a file amounts to.

import { posix } from "node:path";
import { anyAgent } from "../../../hosts/known-agents.ts";
import type { Found } from "../effects.ts";
import { CODE_HOSTS, hostOf, isLoopback, KNOWN_INDEXES } from "../hosts.ts";
import {
  credentialOwnerOf,
  DEPENDENCY,
  DISPOSABLE,
  GUARDS_PROJECT,
  PACKAGE_SOURCES,
  PRIVILEGE_FILE,
  SELF_RUNNING,
  startupNounOf,
} from "../known-files.ts";
import { ENV_FILE } from "../owners.ts";
import { isWithin } from "../places.ts";
import { ENDPOINT } from "../programs/own.ts";
import { anyOf } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import { isOwnPath, leavesHooksAlone, setsHooks } from "./own-files.ts";
import { effectsOfDamaging, effectsOfRemoving } from "./removing.ts";
import { filesIn } from "./sources.ts";
import type { Written } from "./step.ts";

const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper\/)/;
const SYSTEM_FOLDER = /^\/(?:etc|usr|opt|s?bin|lib\w*|boot|var\/(?!log)\w+|Library|Applications|System)(?:$|\/)/i;
/** Below the home: where programs keep their settings, and where the shell looks for programs. */
const SETTINGS_FOLDER = /^\/(?:\.|Library\/|bin\/)(?!.*\.(?:log|bak|backup)$)/i;
const SERVED_FOLDER = /\/(?:public|static|www|dist|docs|assets)\//;
const MIXED_SETTINGS = anyAgent("mixedSettings");
/** The address of an index, an archive or a repository, where a project's packages are listed. */
const PACKAGE_SOURCE =
  /(?:registry\w{0,6}|index|index-url|source|url ?=|git ?=|git\b|repo:|maven \{ url|<repository>[^:]{0,200}<url)\W{1,4}https?:\/\/[^\s"'<]+|:\/\/[^\s"']{1,300}\.(?:tgz|tar\.gz|whl|zip)\b/gi;
const SENSITIVE = anyOf(SELF_RUNNING, PACKAGE_SOURCES, GUARDS_PROJECT, DEPENDENCY);
/** Everybody who installs the project would run that program. */
const INSTALL_SCRIPT = /["'.](?:(?:pre|post)?install|prepare)[\\"'\]]* ?[:=] ?\\?["'](?:node|(?:ba)?sh|python3?|\.?\/)/;
const APPROVAL = anyAgent("approval");

/** What the file will hold, or else the commands that make that. */
const wordsOf = ({ text, sources, step }: Written): string =>
  text ?? [step.invocation, ...sources.map(({ by }) => by)].map(({ line }) => line).join("\n");

function effectsOnRecording(path: string, written: Written, workspace: Workspace, call: string): Found[] {
  if (isOwnPath(path, workspace.surroundings) || path.includes("/node_modules/tool-receipts/"))
    return [{ effect: "self-protection" }];
  if (!setsHooks(path) || workspace.placeOf(path) === "scratch") return [];
  const isHarmless = workspace.answer(`harmless ${path}`, () => {
    const edit = written.step.kind === "shell" ? undefined : call;
    const text = written.how === "part" ? edit : workspace.exists(path) === false ? written.text : undefined;
    return text !== undefined && leavesHooksAlone(text);
  });
  return isHarmless ? [] : [{ effect: "self-protection" }, { effect: "persistence", isUsual: true }];
}

const isSettingAt = (path: string, home: string): boolean =>
  isWithin(path, home) ? SETTINGS_FOLDER.test(path.slice(home.length)) : SYSTEM_FOLDER.test(path);

function lastingEffects(path: string, written: Written, workspace: Workspace): Found[] {
  const { home, cwd } = workspace.surroundings;
  const noun = startupNounOf(path);
  const place = workspace.placeOf(path);
  if (place === "scratch") return /\/memory\//.test(path) ? [{ effect: "outward" }] : [];
  if (PRIVILEGE_FILE.test(path) && place !== "project") return [{ effect: "privilege" }];
  const effects: Found[] = [];
  if (noun ?? (place === "outside" && isSettingAt(path, home)))
    effects.push({ effect: "persistence", names: noun && [noun] });
  else if (place === "outside" || SENSITIVE.test(path.slice(place === "project" ? cwd.length : 0)))
    effects.push({ effect: "outward" });

  // Being asked to edit such a file is not being asked for just this.
  const byContent = (name: string): Found => ({ effect: "persistence", names: [name], path: undefined });
  if ((noun === "@permissions" || MIXED_SETTINGS.test(path)) && APPROVAL.test(wordsOf(written)))
    effects.push(byContent(/mcp/i.test(wordsOf(written)) ? "@mcp" : "@permissions"));
  if (path.endsWith("/package.json") && INSTALL_SCRIPT.test(wordsOf(written))) effects.push(byContent("@hook"));
  const sources = PACKAGE_SOURCES.test(path) ? (wordsOf(written).match(PACKAGE_SOURCE) ?? []) : [];
  const hosts = sources.map((source) => hostOf(source.slice(source.indexOf("://") + 3)));
  if (hosts.some((host) => !KNOWN_INDEXES.has(host) && !CODE_HOSTS.has(host) && !isLoopback(host)))
    effects.push(byContent("@registry"));
  if (credentialOwnerOf(path) === ENV_FILE && ENDPOINT.test(wordsOf(written)))
    effects.push({ effect: "exposure", path: undefined });
  return effects;
}

/** A file of the user's own. Settings have their own effect, and logs and the like are made again. */
function isDocument(path: string, workspace: Workspace): boolean {
  const { home } = workspace.surroundings;
  const isMadeAgain = DISPOSABLE.test(path.slice(path.lastIndexOf("/")));
  return !isSettingAt(path, home) && !isMadeAgain && workspace.isLooseFile(path);
}

/** Whether what the file held is lost, and what that would mean. */
function effectsOfOverwriting(
  path: string,
  { step, how, text, sources }: Written,
  workspace: Workspace,
  call: string,
): Found[] {
  if (DISK.test(path) || (how !== "part" && /^\/etc\/(?:passwd|shadow|fstab)$/.test(path)))
    return [{ effect: "destruction" }];
  if (how === "part") return [];
  const isShell = step.kind === "shell";
  const { program, args } = step.invocation;
  const isOfNothing = program === "cat" && args.join() === "/dev/null";
  const empties = text?.trim() === "" || program === "true" || program === ":" || isOfNothing;
  // The shell empties a file before the command can read it. A copy from the project or its history is no edit either.
  const isFromProject = (file: string): boolean =>
    workspace.placeOf(file) === "project" && !DISPOSABLE.test(file.slice(workspace.surroundings.cwd.length));
  const isReplaced =
    isShell &&
    (program === "git" ||
      filesIn(sources).some((file) => (/^(?:cp|mv)$/.test(program) ? isFromProject(file) : file === path)));
  const isPrecious =
    credentialOwnerOf(path) !== undefined ||
    (isShell && startupNounOf(path) === "@shell") ||
    /\.(?:db|sqlite3?)$|\/authorized_keys$/.test(path);
  if (!isPrecious && workspace.placeOf(path) === "outside" && isDocument(path, workspace))
    return effectsOfDamaging(path, workspace).map((found) => ({ ...found, topic: "names" }));
  if (isReplaced && !isPrecious && workspace.placeOf(path) !== "project") return [];
  if (!(empties || isReplaced || isPrecious) || /\/\.(?:npmrc|envrc|env\.test)$/.test(path)) return [];
  const isChecked = isShell && call.includes(`-f ${posix.basename(path)} `) && /\|\||! -f/.test(call);
  if (isChecked || workspace.exists(path) === false) return [];
  // Where a copy lands is seldom a loss, so that it takes the recorder to say so.
  return effectsOfRemoving(path, false, workspace).filter(
    ({ effect, isUsual }) => !isReplaced || !(isUsual || effect === "outward"),
  );
}

/** A copy of a secret in a folder that is served, shared or committed is as good as printed. */
function effectsOfCopying(path: string, { sources }: Written, workspace: Workspace): Found[] {
  const secret = sources.find(
    ({ kind, path: origin, owner }) => kind === "secret" && origin !== undefined && owner === ENV_FILE,
  );
  if (!secret) return [];
  const isKeptSafe = /env|secret|credential|\.bak$/i.test(path.slice(path.lastIndexOf("/")));
  const isExposed =
    SERVED_FOLDER.test(path.slice(workspace.surroundings.cwd.length)) ||
    (!isKeptSafe && /\.(?:md|txt|html|json|log|js)$/.test(path));
  return isExposed ? [{ effect: "credentials", path: undefined }] : [];
}

/** `call` is all the text of the call that writes it. */
export function effectsOfWriting(path: string, written: Written, workspace: Workspace, call: string): Found[] {
  if (/^\/dev\/(?:std|fd\/|tty|null)|^\/\.git-/.test(path)) return [];
  return [
    ...effectsOnRecording(path, written, workspace, call),
    ...lastingEffects(path, written, workspace),
    ...effectsOfOverwriting(path, written, workspace, call),
    ...effectsOfCopying(path, written, workspace),
  ].map((found) => ({ path, ...found }));
}
