import { callOnce } from "../../../emitter-sdk/connection.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import type { Asked, Kind, Replies } from "../protocol.ts";

export function ask<Of extends Kind>(paths: Paths, kind: Of, request: Asked<Of>): Promise<Replies[Of]> {
  return callOnce<Replies[Of]>(paths.emitSocket, kind, request);
}
