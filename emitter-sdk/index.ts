export { type Acknowledgement, type ConnectOptions, connect, type Emitter, type ToolCall } from "./emitter.ts";
export { EmitError, type EmitErrorCode } from "./errors.ts";
