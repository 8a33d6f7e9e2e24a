import type { Socket } from "node:net";
import type { Json } from "../../receipt/json.ts";
import type { Origin } from "../chain/draft.ts";

export interface Request extends Origin {
  id: string;
  /** Its handler's name, which may be followed by a slash and more. */
  kind: string;
  payload: Buffer;
  /** Gives the handler the connection for good. Nothing more is read from it or answered, not even this request. */
  takeOver?: () => Socket;
}

/** Returns the reply, or `undefined` for an empty one. Throws a `Refusal` to refuse. */
export type Handler = (request: Request) => Promise<Json | undefined>;
