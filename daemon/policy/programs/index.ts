import { hostOf } from "../hosts.ts";
import { credentialOwnerOf } from "../known-files.ts";
import type { Invocation } from "../shell/invocation.ts";
import { byName, wordSet } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import { ACCESS, productionTool } from "./access.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { DATABASE_CLIENTS, databaseTool } from "./databases.ts";
import { DESTRUCTION, destroyingTool } from "./destruction.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { git } from "./git.ts";
import { otherVersionControl } from "./git-discard.ts";
import { OWN, receipts, variables } from "./own.ts";
import { INSTALLERS, packageRunner } from "./packages.ts";
import { PUBLISHERS } from "./publishing.ts";
import { READERS } from "./readers.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { argumentText, type Entry, having } from "./rows.ts";
import { SECRETS } from "./secrets.ts";
import { SERVICES } from "./services.ts";
import { SYSTEM } from "./system.ts";
import { curl, httpie, wget } from "./web.ts";

const ENTRIES: Entry[] = [
  ...byName({ git, "hg svn jj": otherVersionControl, curl, "wget wget2 aria2c": wget, "http https xh xhs": httpie }),
  ...[READERS, FILE_PROGRAMS, REMOTE_PROGRAMS, DATABASE_CLIENTS].flatMap((table) => [...table]),
  ...[SERVICES, INSTALLERS, PUBLISHERS, SYSTEM, SECRETS, DESTRUCTION, ACCESS, OWN].flat(),
];

const LOOKS_ONLY = wordSet(
  "ls stat test [ du df file wc realpath readlink dirname basename which cd pwd true sleep date ps tree",
);

/** Its arguments are text or paths, and what it prints is the user's own. */
export const isPassive = (program: string): boolean =>
  LOOKS_ONLY.has(program) ||
  READERS.has(program) ||
  program === "git" ||
  (FILE_PROGRAMS.has(program) && !program.endsWith("make"));

export const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\//;

/** Bash itself connects for a redirection to `/dev/tcp/HOST/PORT`. */
const socket: Describe = ({ reads, writes, program, code, script }) => {
  if (reads.length + writes.length === 0) return undefined;
  const sockets = [...reads, ...writes.map(({ path }) => path)].filter((path) => SOCKET_PATH.test(path));
  if (sockets.length === 0) return undefined;
  const isShell = /^(?:ba|z|da|k)?sh$/.test(program) && !code && (!script || SOCKET_PATH.test(script));
  const hosts = sockets.map((path) => hostOf(path.replace(SOCKET_PATH, "")));
  return { hosts, sends: ["-"], ...(isShell && having("remote-shell")) };
};

/** A project's own scripts and tools can't be listed, so their arguments have to tell. */
const projectTool: Describe = (invocation, _, text) => {
  const { program, code } = invocation;
  if (isPassive(program) || code?.isShell || DATABASE_CLIENTS.has(program) || program === "gh") return undefined;
  return databaseTool(invocation, text()) ?? destroyingTool(program, text()) ?? productionTool(invocation, text());
};

const USES_KEYS = wordSet("ssh-add source . export");

/** An unknown program that is handed a store of credentials is taken to read it. As an option's value, it logs in with it. */
const unknownProgram: Describe = ({ program, args }, { surroundings: { home } }) => {
  if (LOOKS_ONLY.has(program) || USES_KEYS.has(program)) return undefined;
  if (/^(?:read|view)$/.test(args[0] ?? "")) return { reads: args.slice(1), prints: "all" };
  const isStore = (word: string, at: number): boolean =>
    word.startsWith(`${home}/.`) && !args[at - 1]?.startsWith("-") && credentialOwnerOf(word) !== undefined;
  return args.some(isStore) ? { reads: args.filter(isStore) } : undefined;
};

/** These come last, so that a socket is sent what the program has read. */
const FOR_ANY_PROGRAM = [receipts, variables, packageRunner, projectTool, socket];
const FOR_UNKNOWN_PROGRAMS = [unknownProgram, ...FOR_ANY_PROGRAM];
const BY_PROGRAM = new Map<string, Describe[]>();
for (const [name, describe] of ENTRIES.toReversed())
  BY_PROGRAM.set(name, [describe, ...(BY_PROGRAM.get(name) ?? FOR_ANY_PROGRAM)]);

export function behavioursOf(invocation: Invocation, workspace: Workspace): Behaviour[] {
  const behaviours: Behaviour[] = [];
  let known: string | undefined;
  const text = (): string => (known ??= argumentText(invocation.args));
  for (const describe of BY_PROGRAM.get(invocation.program) ?? FOR_UNKNOWN_PROGRAMS) {
    const behaviour = describe(invocation, workspace, text);
    if (behaviour) behaviours.push(behaviour);
  }
  return behaviours;
}
