#!/usr/bin/env node
const words = process.argv.slice(2);

/** A client waits for the proxy to start, so a right use of it loads nothing of the other commands. */
async function ranProxy(): Promise<boolean> {
  const { runAsProxy } = await import("../features/mcp/start-proxy.ts");
  return runAsProxy(words.slice(1));
}

// The host waits for this hook at each session's start and each Stop, so it too loads no other command.
if (words[0] === "lessons" && words[1] === "hook") {
  const { runHook } = await import("../features/lessons/project/hook.ts");
  await runHook(words.slice(2));
} else if (words[0] !== "mcp" || !(await ranProxy())) {
  const { runCli } = await import("./run.ts");
  await runCli(words);
}
