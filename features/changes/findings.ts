// What the recorder has found, checked and made into events. It is an emitter like any other, and nothing it sends is trusted.
import * as z from "zod";
import type { KnownSecret, Prepared } from "../../daemon/prepare/job.ts";
import { cutText } from "../../daemon/prepare/keep.ts";
import { redact } from "../../daemon/prepare/redact.ts";
import type { Settings } from "../../daemon/prepare/settings.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Event } from "../../hosts/model.ts";
import { CHANGE_STATUSES, NO_DIFF_REASONS, type WorkspaceDetails } from "../../receipt/types.ts";
import { gapEvent } from "../gaps/index.ts";
import { FINGERPRINT_LENGTH } from "./fingerprints.ts";
import { CHANGES } from "./limits.ts";
import { type Finding, MISS_CAUSES, type Reply, WORKSPACE } from "./protocol.ts";

const gitId = z.string().regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/);
const version = z.object({ mode: z.string().regex(/^[0-7]{6}$/), id: gitId.optional() }).optional();
const flag = z.literal(true).optional();

const change = z.object({
  path: z.string(),
  from: z.string().optional(),
  status: z.enum(CHANGE_STATUSES),
  before: version,
  after: version,
  restored: flag,
  no_diff: z.enum(NO_DIFF_REASONS).optional(),
});

const prints = z
  .string()
  .regex(/^[\w-]+$/)
  .refine(({ length }) => length % FINGERPRINT_LENGTH === 0);

const writtenLines = z.object({
  change: z.int(),
  call: z.int(),
  path: prints,
  sources: prints.optional(),
  samples: prints.optional(),
  hunks: z.array(z.string().regex(/^[\w=~+*.:-]+$/)),
});

const finding = z.object({
  sessions: z.array(z.string().max(LIMITS.nameLength)).max(CHANGES.sessions),
  time: z.int().positive().max(8e15),
  facts: z.object({ calls: z.array(z.int()).max(CHANGES.openCalls), unsure: flag, check: z.int().optional() }),
  details: z.object({
    root: z.string(),
    head: gitId.optional(),
    branch: z.string().optional(),
    tree: gitId.optional(),
    changes: z.array(change).max(CHANGES.changesPerReceipt),
    commits: z.array(z.object({ sha: gitId, subject: z.string() })).max(CHANGES.reflogEntries),
    checked: gitId.optional(),
  }),
  diff: z.string().optional(),
  lines: z.array(writtenLines).max(CHANGES.changesPerReceipt).optional(),
});

export const replySchema: z.ZodType<Reply> = z.object({
  findings: z.array(finding),
  missed: z.object({ cause: z.enum(MISS_CAUSES), fault: z.string().regex(/^[\w ()-]{0,80}$/) }).optional(),
});

/** Ids are left alone, since the redactor could take one for a key. */
function redactedDetails(details: WorkspaceDetails, { name }: Settings): WorkspaceDetails {
  const kept = (text: string): string => cutText(name(text));
  return {
    ...details,
    root: kept(details.root),
    branch: details.branch && kept(details.branch),
    changes: details.changes.map((one) => ({ ...one, path: kept(one.path), from: one.from && kept(one.from) })),
    commits: details.commits.map(({ sha, subject }) => ({ sha, subject: kept(subject) })),
  };
}

/** `secrets` are those in the arguments of the finding's calls, which a file may hold with nothing to show what they are. */
export function eventOf(found: Finding, sessionId: string, settings: Settings, secrets: KnownSecret[]): Prepared {
  const { changes, commits } = found.details;
  const event: Event = {
    role: "other",
    channel: WORKSPACE,
    name: WORKSPACE,
    status: "success",
    sessionId,
    time: new Date(found.time).toISOString(),
    facts: { workspace: { ...found.facts, files: changes.length || undefined, commits: commits.length || undefined } },
    cwd: found.details.root,
    content: found.diff ? { diff: found.diff } : undefined,
  };
  const { prepared } = redact(event, settings, { secrets });
  if (!prepared.details) return prepared;
  prepared.details.workspace = redactedDetails(found.details, settings);
  if (found.lines?.length) prepared.details.marks = { ...prepared.details.marks, lines: found.lines };
  return prepared;
}

/** It names the call by its sequence and not by its id, since no transcript can make up for it. */
export function gapFor(call: number, session: string, cause: string, settings: Settings): Event {
  const note = { channel: WORKSPACE, event: WORKSPACE, session, cause, calls: [], tool: "" };
  const gap = gapEvent({ ...note, time: new Date().toISOString() }, settings);
  return { ...gap, facts: { ...gap.facts, workspace: { calls: [call] } } };
}
