// Takes the team's key from wherever it was given, and leaves the job's command no way to inherit it.
import { closeSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import koffi from "koffi";
import { readNamedFile } from "../../common/files.ts";
import { parseTeamKey, secretIn } from "../../features/keys/index.ts";
import type { Signer } from "../../receipt/public-key.ts";
import { warn } from "../say.ts";

const KEY_VARIABLE = "RECEIPTS_TEAM_KEY";

const PR_SET_DUMPABLE = 4;
/** In /proc/PID/stat, counted from the field after the program's name. */
const ENVIRONMENT_START_FIELD = 47;

export interface TeamKey {
  signer: Signer;
  /** If so, the command must not get that stream. */
  cameOnStdin: boolean;
}

/** Linux goes on showing the environment that a process started with, whatever the process has unset since. */
function blankInFirstEnvironment(names: string[]): void {
  const fields = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  let address = Number(fields[ENVIRONMENT_START_FIELD]);
  const memory = openSync("/proc/self/mem", "r+");
  for (const entry of readFileSync("/proc/self/environ", "latin1").split("\0")) {
    if (names.some((name) => entry.startsWith(`${name}=`)))
      writeSync(memory, Buffer.alloc(entry.length), 0, entry.length, address);
    address += entry.length + 1;
  }
  closeSync(memory);
}

/** After this only root can read this process's memory or environment. */
function hideFromOtherProcesses(variables: string[]): void {
  if (process.platform !== "linux") return;
  try {
    if (variables.length > 0) blankInFirstEnvironment(variables);
  } catch {
    // Some sandboxes have no /proc/self/mem. The call below still keeps out all but root.
  }
  koffi.load(null).func("int prctl(int, long, long, long, long)")(PR_SET_DUMPABLE, 0, 0, 0, 0);
}

function unsetVariablesWith(pem: string): string[] {
  const secret = secretIn(pem) ?? pem;
  const names = Object.keys(process.env).filter((name) => name === KEY_VARIABLE || process.env[name]?.includes(secret));
  for (const name of names) delete process.env[name];
  return names;
}

/** A descriptor that a shell has opened for us would stay open in the command. */
function readAndClose(path: string): string {
  const named = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  const descriptor = path === "-" || path === "/dev/stdin" ? 0 : Number(named);
  if (Number.isNaN(descriptor)) {
    const text = readNamedFile(path);
    if (statSync(path).isFile()) warn(`The command can read ${path}. In CI, give the key in ${KEY_VARIABLE} instead.`);
    return text;
  }
  const text = descriptor === 0 ? readFileSync(0, "utf8") : readNamedFile(path);
  if (descriptor > 2) closeSync(descriptor);
  return text;
}

/** Call it before any other process is started. `undefined` if no key was given. */
export function takeTeamKey(path: string | undefined): TeamKey | undefined {
  const pem = path === undefined ? process.env[KEY_VARIABLE] : readAndClose(path);
  if (pem === undefined) return undefined;
  const signer = parseTeamKey(pem, path ?? KEY_VARIABLE);
  hideFromOtherProcesses(unsetVariablesWith(pem));
  return { signer, cameOnStdin: /^(-|\/dev\/stdin|\/.*\/fd\/0)$/.test(path ?? "") };
}
