// Options that several commands share, and the files that options name.
import type { Options } from "yargs";
import { InputError } from "../common/errors.ts";
import { parseTime } from "../common/time.ts";
import { LAYERS, type Layer } from "../receipt/layers.ts";
import type { Database } from "../store/database.ts";
import { latestSession } from "../store/queries/workspace.ts";
import { sessionsStartingWith } from "../store/views/calls.ts";

/** yargs makes `false` of any `--no-NAME`, and an object of `--NAME.PART`. */
function asText<Text extends string>(value: Text): Text {
  if (typeof value !== "string")
    throw new InputError("An option that takes a value has no --no- form, and no dot in its name.");
  return value;
}

/** For `coerce`: yargs makes a list of an option that is given twice. */
export function single<Text extends string>(value: Text | Text[]): Text {
  if (Array.isArray(value)) throw new InputError(`An option was given twice: ${value.join(" and ")}.`);
  return asText(value);
}

export function textOption(describe: string): {
  type: "string";
  requiresArg: true;
  coerce: (value: string) => string;
  describe: string;
} {
  return { type: "string", requiresArg: true, coerce: single, describe };
}

/** One that may be given several times. */
export function textsOption(describe: string): {
  type: "string";
  requiresArg: true;
  coerce: (values: string | string[]) => string[];
  describe: string;
} {
  return { ...textOption(describe), coerce: (values) => [values].flat().map(asText) };
}

export const JSON_OPTION = { type: "boolean", describe: "Print JSON" } satisfies Options;
export const SESSION_OPTION = textOption("A session's id, or the start of it");

export const FROM_OPTIONS = {
  from: textOption("Read a bundle or an export, after verifying it, in place of the store"),
  key: { ...textOption("With --from: the signer's first public key, as a PEM file"), implies: "from" },
} satisfies Record<string, Options>;

export const POLICY_OPTION = textOption("A candidate config.toml to take the [policy] section from");

export const LAYER_OPTIONS = {
  details: { type: "boolean", describe: "Include details: redacted commands, paths and errors" },
  content: { type: "boolean", describe: "Include details and content: redacted prompts, replies, diffs and output" },
} satisfies Record<string, Options>;

export function layersIn({ details, content }: { details?: boolean; content?: boolean }): readonly Layer[] {
  return content ? LAYERS : details ? ["details"] : [];
}

export const PERIOD_OPTIONS = {
  since: {
    ...textOption("From this time: 8h, 7d, today, 2027-01-31 or a full ISO time"),
    coerce: (text: string): number => parseTime(single(text)),
  },
  until: {
    ...textOption("Up to this time. A date includes that day"),
    coerce: (text: string): number => parseTime(single(text), "end"),
  },
} satisfies Record<string, Options>;

export function wholeNumber(name: string): (value: unknown) => number {
  return (value) => {
    if (Number.isSafeInteger(value) && Number(value) >= 1) return Number(value);
    throw new InputError(`${name} must be a whole number from 1.`);
  };
}

/** The session that `text` names. If there is none, `text` itself, which then matches nothing. */
export async function resolveSession(database: Database, text: string): Promise<string> {
  if (text === "") throw new InputError("The session's id is empty.");
  const [session = text, ...others] = await sessionsStartingWith(database, text);
  if (others.length > 0)
    throw new InputError(`Several sessions start with ${text}: ${[session, ...others].join(", ")}.`);
  return session;
}

/** The session that `text` names, or with none the latest. Throws if there is no such session. */
export async function sessionOrLatest(database: Database, text: string | undefined): Promise<string> {
  const session = text === undefined ? await latestSession(database) : await resolveSession(database, text);
  if (session === undefined) throw new Error("No session has been recorded yet.");
  if ((await sessionsStartingWith(database, session)).length === 0)
    throw new Error(`There is no session ${session}. See \`receipts list\`.`);
  return session;
}
