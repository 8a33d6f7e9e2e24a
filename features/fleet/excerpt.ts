// What the reader keeps of a receipt: the members that searches and events read. An enrolled key can sign anything, so
// each is checked here, and one of the wrong shape is left out. The receipt itself still counts.
import * as z from "zod";
import { type Details, EGRESS_CLASSES, type Receipt, STATUSES } from "../../receipt/types.ts";
import type { ReceivedReceipt } from "./verifier.ts";

const maybe = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const [text, count, flag] = [maybe(z.string()), maybe(z.int()), maybe(z.literal(true))];
const [texts, sequences] = [z.array(z.string()), z.array(z.int())];
const ranges = maybe(z.array(z.tuple([z.int(), z.int()])));
const place = maybe(z.object({ sequence: z.int() }));

const coverage = z.object({
  agents: texts,
  managed: maybe(texts),
  unchecked: maybe(texts),
  off: maybe(texts),
  mode: z.string(),
  system: flag,
  agent: text,
  scope: text,
  lost: flag,
});

const runtime = z.object({
  channel: z.string().catch("unknown"),
  event: z.string().catch("unknown"),
  role: text,
  agent: text,
  agent_id: text,
  agent_type: text,
  tool_name: text,
  ending: text,
  cause: text,
  call: count,
  turn: count,
  secrets: count,
  background: flag,
  details_hash: text,
  damage: text,
  version: text,
  actions: maybe(texts),
  recovers: maybe(sequences),
  erased: ranges,
  expired: ranges,
  tampered: ranges,
  egress: maybe(z.array(z.enum(EGRESS_CLASSES))),
  verdict: maybe(z.object({ decision: z.string(), shadow: z.boolean(), rule: text, taint: place, approval: place })),
  missed: maybe(z.object({ channel: z.string(), cause: z.string(), call_ids: texts, event: text, tool_name: text })),
  mcp: maybe(z.object({ name: text, changed: flag })),
  witness: maybe(z.object({ name: z.string(), cause: z.string() })),
  workspace: maybe(z.object({ calls: sequences, files: count, commits: count, check: count })),
  coverage: maybe(coverage),
  job: maybe(z.object({ id: z.string(), commit: text, exit_code: count, signal: text })),
});

const subject = z.object({
  correlation_id: text,
  outcome: z.object({ status: z.enum(STATUSES) }).catch({ status: "pending" }),
  principal: z.object({ id: z.string() }).catch({ id: "" }),
});

const ACTION_MEMBERS = ["kind", "command", "cwd", "path", "pattern", "url", "query", "description"];
const word = z.string().optional();
const details = z.object({
  cwd: word,
  error: word,
  hosts: texts.optional(),
  context: z.record(z.string(), z.unknown()).optional(),
  actions: z.array(z.object(Object.fromEntries(ACTION_MEMBERS.map((name) => [name, word])))).optional(),
  workspace: z
    .object({
      root: word,
      branch: word,
      changes: z.array(z.object({ path: z.string(), from: word })),
      commits: z.array(z.object({ sha: z.string(), subject: word })),
    })
    .optional(),
  marks: z.object({ input: word, secrets: z.array(z.object({ kind: z.string() })).optional() }).optional(),
});

/** The members that it has are a receipt's. It has no proof, and its action's id is blank. */
export function excerptOf({ parsed, sequence, time }: ReceivedReceipt): Receipt {
  const happened = typeof parsed.action.timestamp === "string" ? Date.parse(parsed.action.timestamp) : Number.NaN;
  const action = { id: "", timestamp: new Date(Number.isNaN(happened) ? time : happened).toISOString() };
  const excerpt = {
    credentialSubject: { ...subject.parse(parsed.subject), action, chain: { sequence } },
    issuer: {
      runtime: runtime.parse(Object.assign({}, parsed.issuer.runtime)),
      session_id: text.parse(parsed.issuer.session_id),
    },
  };
  return excerpt as Receipt;
}

/** Why the reader can't search a receipt's details, though it has some. */
export type Lack = "not forwarded" | "sealed" | "erased";

export function detailsOf({ details: kept }: ReceivedReceipt, { issuer }: Receipt): { text?: string; lack?: Lack } {
  if (issuer.runtime.details_hash === undefined) return {};
  if (kept === null) return { lack: "erased" };
  const value: Details | undefined = kept === undefined ? undefined : JSON.parse(kept);
  if (!value || !details.safeParse(value).success) return { lack: "not forwarded" };
  return value.sealed ? { text: JSON.stringify({ marks: value.marks, sealed: {} }), lack: "sealed" } : { text: kept };
}
