export { type ConnectOptions, connect, type Emitter } from "./emitter.ts";
export { EmitError, type EmitErrorCode } from "./errors.ts";
export type { Acknowledgement, Prompt, Reply, ToolCall, ToolKind, Verdict } from "./events.ts";
