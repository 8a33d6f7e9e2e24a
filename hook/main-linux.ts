import { overLibc } from "./libc-transport.ts";
import { run } from "./run.ts";

await run(overLibc);
