#!/usr/bin/env node
import { overNet } from "./net-transport.ts";
import { run } from "./run.ts";

await run(overNet);
