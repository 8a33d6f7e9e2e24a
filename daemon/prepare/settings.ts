import { createHmac } from "node:crypto";
import type { Config } from "../config/schema.ts";
import { createRedactor, type Redactor } from "../redact/redactor.ts";

/** What preparing an event depends on, as plain data that can be sent to a worker. */
export interface SettingsData {
  config: Config;
  fingerprintKey: Uint8Array;
  home: string;
}

export interface Settings extends SettingsData {
  redactor: Redactor;
  /** The same text gives the same fingerprint in one home, and nobody without that home's key can test a guess. */
  fingerprint: (text: string) => string;
}

export function settingsOf(data: SettingsData): Settings {
  return {
    ...data,
    redactor: createRedactor(data.config.redaction.patterns),
    fingerprint: (text) => createHmac("sha256", data.fingerprintKey).update(text).digest("base64url").slice(0, 22),
  };
}
