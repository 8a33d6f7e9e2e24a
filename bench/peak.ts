// Loaded with `--import`: says at exit how many kilobytes the process held at most.
import { readFileSync } from "node:fs";

/** On Linux `maxRSS` starts from what the parent held when it forked. */
function peakKilobytes(): string | number | undefined {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return /VmHWM:\s+(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1];
}

process.on("exit", () => console.error(`peak ${peakKilobytes()}`));
