import { LIMITS } from "./limits.ts";

/**
 * A frame is a 32-bit big-endian length, then the msgpack array `[version, kind, id, payload]`.
 * The payload is `bin` and holds JSON text, since msgpack maps and strings would change `__proto__`
 * and lone surrogates. A request's id is a UUID. Its reply has the same id, and the kind `done` or `refused`.
 */
export const PROTOCOL_VERSION = 1;
export const LENGTH_BYTES = 4;
export const MAX_FRAME_BYTES: number = LIMITS.eventBytes + 256;

export const DONE = "done";
export const REFUSED = "refused";

/** A hook says that it has just begun to start the workspace recorder. The answer comes once that has had its first look. */
export const RECORDER_STARTING = "recorder-starting";
