export { startBlame } from "./blame.ts";
export { agentTraceOf, callsIn, jsonOfBlame, linesOfBlame } from "./formats.ts";
export { inSameProject } from "./same-project.ts";
