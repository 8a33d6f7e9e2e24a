// The session of calls that no hook has named: the client's process, which all of its proxies find alike.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

interface Process {
  parent: number;
  /** Tells it from any other process that has had its id. */
  start: string;
  commandLine: string;
}

/** A shell or a package runner that stands between the client and this proxy. */
const WRAPPER = /^(\S*sh -\w*c|npm exec|\S*node \S*(npx|pnpm|yarn)\S*) .*(receipts|main\.js)\S* mcp /;

function fromProc(pid: number): Process {
  const read = (path: string): string => readFileSync(`/proc/${path}`, "latin1");
  const stat = read(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return {
    parent: Number(fields[1]),
    start: `${read("sys/kernel/random/boot_id")}${fields[19]}`,
    commandLine: read(`${pid}/cmdline`).replaceAll("\0", " "),
  };
}

function fromPs(pid: number): Process {
  const words = ["-ww", "-o", "ppid=,lstart=,command=", "-p", `${pid}`];
  const row = execFileSync("/bin/ps", words, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } });
  const [parent, ...rest] = row.trim().split(/\s+/);
  return { parent: Number(parent), start: rest.slice(0, 5).join(" "), commandLine: rest.slice(5).join(" ") };
}

export function clientSession(pid: number = process.ppid): string {
  try {
    const { parent, start, commandLine } = (process.platform === "linux" ? fromProc : fromPs)(pid);
    if (WRAPPER.test(commandLine) && parent > 1) return clientSession(parent);
    return `mcp-${pid}-${createHash("sha256").update(start).digest("hex").slice(0, 12)}`;
  } catch {
    // The client is gone already, or a sandbox hides it.
    return `mcp-${pid}`;
  }
}
