// The options that select calls. Every command that searches takes these, so that they mean the same in each.
import { resolve } from "node:path";
import type { InferredOptionTypes, Options } from "yargs";
import { InputError } from "../common/errors.ts";
import { pathIn, type Search, wordsIn } from "../features/search/search.ts";
import { AGENTS } from "../hosts/agents.ts";
import { OWN_CHANNELS } from "../hosts/recorded.ts";
import { EGRESS_CLASSES } from "../receipt/types.ts";
import { CALL_STATUSES } from "../store/views/filter.ts";
import { PERIOD_OPTIONS, SESSION_OPTION, single, textOption, textsOption, wholeNumber } from "./options.ts";

const SCREENFUL = 50;
const AGENT_IDS = AGENTS.map(({ id }) => id);

function choiceOption<const Choice extends string>(
  describe: string,
  choices: readonly Choice[],
): { choices: readonly Choice[]; requiresArg: true; coerce: (value: Choice) => Choice; describe: string } {
  return { choices, requiresArg: true, coerce: single, describe };
}

export const AGENT_OPTION = choiceOption("Only this agent's", AGENT_IDS);
export const PROJECT_OPTION = {
  ...textOption("Only the sessions that have worked in this folder or below it"),
  coerce: (folder: string): string => resolve(pathIn(single(folder))),
};

/** What is looked for may begin with a dash, as in `--grep --force`, and as some fingerprints do. */
export const FILTER_PARSING = { "nargs-eats-options": true };

export const FILTER_OPTIONS = {
  grep: textsOption('Has all of these words, or this "exact phrase"'),
  path: textOption("Touched this file, or something in this folder"),
  host: textOption("Pushed, published or connected to this host"),
  project: PROJECT_OPTION,
  agent: AGENT_OPTION,
  session: SESSION_OPTION,
  tool: textOption("A tool's name"),
  status: choiceOption("How the call stands", CALL_STATUSES),
  egress: choiceOption("A class of egress", ["any", ...EGRESS_CLASSES]),
  warned: { type: "boolean", describe: "A rule asked about it or denied it" },
  rule: textOption("This rule asked about it or denied it"),
  secret: textOption("Had this secret, by the start of its fingerprint, or `any`"),
  calls: { type: "boolean", describe: "Only calls, and no other events" },
  event: textOption("An event's name, as the list shows it, such as gap"),
  channel: choiceOption("Who reported it", [...AGENT_IDS, ...OWN_CHANNELS]),
  ...PERIOD_OPTIONS,
} satisfies Record<string, Options>;

export const LIMIT_OPTIONS = {
  limit: {
    alias: "n",
    type: "number",
    coerce: wholeNumber("--limit"),
    describe: `Only the newest so many. Default: ${SCREENFUL}, and all with --json`,
  },
  all: { alias: "a", type: "boolean", conflicts: "limit", describe: "All that match" },
} satisfies Record<string, Options>;

/** `undefined` for all. */
export function limitIn({ limit, all, json }: { limit?: number; all?: boolean; json?: boolean }): number | undefined {
  return limit ?? (all || json ? undefined : SCREENFUL);
}

/** `session` is as it was typed: the caller knows which ids there are to complete it to. */
export function searchIn(given: InferredOptionTypes<typeof FILTER_OPTIONS>): Search & { session?: string } {
  const { grep, path, host, project, agent, session, tool, status, egress, rule, event, channel, since, until } = given;
  if (since !== undefined && until !== undefined && since >= until)
    throw new InputError("--since must be before --until.");
  const words = grep?.flatMap(wordsIn);
  if (words?.length === 0) throw new InputError("--grep needs something to look for.");
  if (path?.trim() === "") throw new InputError("--path needs a file or a folder.");
  const asGiven = { project, agent, session, tool, status, egress, rule, event, channel, since, until };
  return {
    ...asGiven,
    words,
    secret: given.secret,
    path: path && pathIn(path),
    host: host && (URL.parse(host)?.hostname || host),
    warned: given.warned || undefined,
    calls: given.calls || undefined,
  };
}
