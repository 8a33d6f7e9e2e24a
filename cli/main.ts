#!/usr/bin/env node
const [first, ...rest] = process.argv.slice(2);

const { runCli } = await import("./run.ts");
await runCli(first === undefined ? [] : [first, ...rest]);
