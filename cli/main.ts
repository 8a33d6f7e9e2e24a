#!/usr/bin/env node
import { runCommand, runDaemon } from "./bundles.ts";

const words = process.argv.slice(2);

// The launcher keeps the caller's NODE_OPTIONS from our Node. An MCP server or a verifier still gets them.
if (process.env.RECEIPTS_NODE_OPTIONS !== undefined) {
  process.env.NODE_OPTIONS = process.env.RECEIPTS_NODE_OPTIONS;
  delete process.env.RECEIPTS_NODE_OPTIONS;
}

// A folder that has been deleted keeps its name, so that only a path relative to it fails, as a missing file does.
try {
  process.cwd();
} catch {
  const folder = process.env.PWD || "/nonexistent";
  process.cwd = () => folder;
}

/** A client waits for the proxy to start, so a right use of it loads nothing of the other commands. */
async function ranProxy(): Promise<boolean> {
  const { runAsProxy } = await import("../features/mcp/start-proxy.ts");
  return runAsProxy(words.slice(1));
}

// The host waits for this hook at each session's start and each turn's end, so it too loads no other command.
if (words[0] === "lessons" && words[1] === "hook") {
  const { runHook } = await import("../features/lessons/project/hook.ts");
  await runHook(words.slice(2));
} else if (words.length === 2 && words[0] === "daemon" && words[1] === "run") {
  await runDaemon();
} else if (words[0] !== "mcp" || !(await ranProxy())) {
  await runCommand(words);
}
