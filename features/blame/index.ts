export { startBlame } from "./blame.ts";
export { agentTraceOf, callsIn, jsonOfBlame, linesOfBlame } from "./formats.ts";
