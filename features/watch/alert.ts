import type { GapNote } from "../../emitter-sdk/gap-journal.ts";
import type { Call } from "../../store/views/fold.ts";

/** What the user's program reads on its stdin. */
export interface Alert {
  alert: "gap" | "denial" | "hooks-changed" | "hooks-off" | "daemon-stopped" | "witness-refusal";
  /** When it was noticed, in ISO 8601. */
  time: string;
  /** One line for a person. It may quote recorded text. */
  message: string;
  /** The call or event, as `list --json` prints it. */
  call?: Call;
  /** A gap that is not signed yet. */
  note?: GapNote;
  /** The file that changed. */
  file?: string;
}

export function alertOf(alert: Alert["alert"], message: string, rest: Partial<Alert> = {}): Alert {
  return { alert, time: new Date().toISOString(), message, ...rest };
}

export const WATCHING = {
  everyMs: 250,
  /** A daemon that is well signs a note sooner than this, or finds that its event was recorded after all. */
  noteWaitMs: 1500,
  receiptsAtOnce: 2048,
  programMs: 60_000,
  fileBytes: 16 * 1024 * 1024,
};
