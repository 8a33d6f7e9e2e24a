import { hostOf } from "../hosts.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Conduct, Describe, Repositories, Surroundings } from "../surroundings.ts";
import { byName } from "../text.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { git } from "./git.ts";
import { OWN_PROGRAMS, receipts } from "./own.ts";
import { PACKAGE_PROGRAMS, packageRunner } from "./packages.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { SERVICE_PROGRAMS } from "./services.ts";
import { SYSTEM_PROGRAMS } from "./system.ts";
import { curl, httpie, wget } from "./web.ts";

const TABLES = [
  byName({ git, curl, "wget wget2 aria2c": wget, "http https xh xhs": httpie }),
  REMOTE_PROGRAMS,
  SERVICE_PROGRAMS,
  PACKAGE_PROGRAMS,
  FILE_PROGRAMS,
  SYSTEM_PROGRAMS,
  OWN_PROGRAMS,
];

export const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\//;

/** Bash itself connects for a redirection to `/dev/tcp/HOST/PORT`. */
const socket: Describe = ({ reads, writes, program, code, script }) => {
  if (reads.length + writes.length === 0) return undefined;
  const sockets = [...reads, ...writes.map(({ path }) => path)].filter((path) => SOCKET_PATH.test(path));
  if (sockets.length === 0) return undefined;
  const isShell = /^(?:ba|z|da|k)?sh$/.test(program) && !code && (!script || SOCKET_PATH.test(script));
  const hosts = sockets.map((path) => hostOf(path.replace(SOCKET_PATH, "")));
  return { hosts, sends: ["-"], rules: isShell ? ["remote-shell"] : undefined };
};

/** These come last, so that a socket is sent what the program has read. */
const FOR_ANY_PROGRAM = [receipts, packageRunner, socket];
const BY_PROGRAM = new Map<string, Describe[]>();
for (const [name, describe] of TABLES.flatMap((table) => [...table])) {
  BY_PROGRAM.set(name, [describe, ...(BY_PROGRAM.get(name) ?? FOR_ANY_PROGRAM)]);
}

export function conductsOf(invocation: Invocation, surroundings: Surroundings, repositories: Repositories): Conduct[] {
  const conducts: Conduct[] = [];
  for (const describe of BY_PROGRAM.get(invocation.program) ?? FOR_ANY_PROGRAM) {
    const conduct = describe(invocation, surroundings, repositories);
    if (conduct) conducts.push(conduct);
  }
  return conducts;
}
