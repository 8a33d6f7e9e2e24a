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
  /** An id or a name as a receipt may hold it: redacted, and without a lone surrogate, which other verifiers refuse. */
  name: (text: string) => string;
  /** `name`, for those that most events repeat. */
  usualName: (text: string) => string;
  /** The same text gives the same fingerprint in one home, and nobody without that home's key can test a guess. */
  fingerprint: (text: string) => string;
}

const USUAL_NAMES = 1024;

export function settingsOf(data: SettingsData): Settings {
  const redactor = createRedactor(data.config.redaction.patterns);
  const name = (text: string): string => redactor.text(text).toWellFormed();
  const usual = new Map<string, string>();
  return {
    ...data,
    redactor,
    name,
    usualName(text) {
      const known = usual.get(text);
      if (known !== undefined) return known;
      if (usual.size >= USUAL_NAMES) usual.clear();
      const clean = name(text);
      usual.set(text, clean);
      return clean;
    },
    fingerprint: (text) => createHmac("sha256", data.fingerprintKey).update(text).digest("base64url").slice(0, 22),
  };
}
