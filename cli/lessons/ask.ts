import type { Asked, Kind, Replies } from "../../daemon/lessons/protocol.ts";
import { callOnce } from "../../emitter-sdk/connection.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

export function ask<Of extends Kind>(paths: Paths, kind: Of, request: Asked<Of>): Promise<Replies[Of]> {
  return callOnce<Replies[Of]>(paths.emitSocket, kind, request);
}
