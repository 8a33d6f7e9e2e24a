// A call in words, for every view. The words come from recorded text: each view has to keep them inert.

import { textAt } from "../../hosts/arguments.ts";
import type { Action } from "../../hosts/model.ts";
import { isObject, type Json } from "../../receipt/json.ts";
import { counted, shortened } from "../../receipt/text.ts";
import type { Content, Range, Status, WorkspaceFacts } from "../../receipt/types.ts";
import type { Call } from "./fold.ts";
import type { Secret } from "./secrets.ts";

const TITLE_LENGTH = 200;

/** Of a tool whose actions say nothing, the argument that says most, in order of preference. */
const HEADLINES = ["command", "file_path", "url", "query", "pattern", "description", "path", "skill"];

function subjectOf(action: Action): string | undefined {
  if (action.kind === "shell") return action.command;
  if (action.kind === "read") return action.pattern ?? action.path;
  if (action.kind === "write") return action.path;
  if (action.kind === "fetch") return action.url;
  if (action.kind === "search") return action.query;
  return action.kind === "subagent" ? action.description : undefined;
}

const listed = (ranges: Range[]): string =>
  ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(", ");

function inWords(value: Json | undefined): string {
  if (!isObject(value)) return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  const members = Object.entries(value).filter(([, member]) => member !== null && member !== undefined);
  return members
    .map(([key, member]) => `${key}=${typeof member === "string" ? member : JSON.stringify(member)}`)
    .join(" ");
}

function summaryOfLook({ calls, files, commits, check }: WorkspaceFacts, found: Call["found"]): string {
  const [change, ...others] = found?.changes ?? [];
  const made = found?.commits.map(({ sha, subject }) => `${sha.slice(0, 8)} ${subject}`).join("; ");
  const parts = [
    files && (change && others.length === 0 ? `${change.status} ${change.path}` : `${counted(files, "file")} changed`),
    commits && (made ? `committed ${made}` : counted(commits, "commit")),
  ].filter(Boolean);
  if (parts.length > 0)
    return `${parts.join(" and ")}, by ${calls.length > 0 ? `call ${calls.join(" or ")}` : "no call"}`;
  return check === undefined ? "the repository's state" : `the tree that call ${check} checked`;
}

/** `hasMore`: some changes have no details, and may be to the same files or to others. */
export function filesChanged(named: number, hasMore: boolean): string {
  return `${hasMore ? `at least ${counted(named || 1, "file")}` : counted(named, "file")} changed`;
}

/** For calls that ran programs while the workspace recorder was not looking. */
export function unseenWords(calls: number[]): string {
  const [noun, pronoun] = calls.length === 1 ? ["call", "it"] : ["calls", "they"];
  return `The recorder did not see ${noun} ${calls.join(", ")}, so what ${pronoun} changed or committed is not known.`;
}

/** A call's tool, or the name of an event that is no call. */
export function nameOf({ call, event, tool_name: tool }: Call): string {
  return (call === undefined ? undefined : tool) ?? [event, tool].join(" ").trim();
}

/** What a call's details say that it did. */
function summaryOfDetails({ actions = [], input, context, error }: Call): string {
  const subjects = actions.flatMap((action) => subjectOf(action) || []);
  if (subjects.length > 0) return subjects.join(", ");
  return (isObject(input) ? textAt(input, ...HEADLINES) : undefined) ?? inWords(input ?? context ?? error);
}

/** What was done: the command, the path, or the like. */
export function summaryOf(call: Call): string {
  const {
    channels,
    context,
    missed,
    erased,
    expired,
    tampered,
    witness,
    damage,
    details,
    mcp,
    workspace,
    found,
    coverage,
    job,
  } = call;
  if (missed) {
    const what = [missed.event, missed.tool_name, ...missed.call_ids].filter((part) => part !== undefined).join(" ");
    return `missed ${what || "an event"} (${missed.cause})`;
  }
  const edited = tampered ? `, of which ${listed(tampered)} had been edited` : "";
  if (erased) return `erased the details of ${listed(erased)}${edited}`;
  if (expired) return `erased the old content of ${listed(expired)}${edited}`;
  if (damage !== undefined) return `the store was tampered with or damaged (${damage})`;
  if (witness) return `the witness ${witness.name} refused a checkpoint (${witness.cause})`;
  if (workspace) return summaryOfLook(workspace, found);
  if (coverage)
    return [coverage.agent, `recording ${coverage.agents.join(", ") || "no agent"} in ${coverage.mode} mode`]
      .filter(Boolean)
      .join(": now ");
  if (job) return [job.id, job.signal ?? job.exit_code].filter((part) => part !== undefined).join(" ended with ");
  if (mcp?.accepted) return `accepted the tool changes of ${mcp.accepted.join(", ")}`;
  if (mcp?.tools) return `${mcp.name}: ${mcp.tools.map(({ name }) => name).join(", ")} ${mcp.change ?? ""}`.trimEnd();
  if (channels[0] === "daemon" && typeof context?.summary === "string") return context.summary;
  return summaryOfDetails(call) || (details ? `(details ${details})` : "");
}

/** `status`, or the more exact word where there is one. */
export function standingOf({ status, ending, cause, background }: Call): string {
  return ending ?? cause ?? (background ? "background" : status);
}

/** How a list shows a call. A gap is signed as a failure, and stays one only until a call has made up for it. */
export function appearanceOf(call: Call): { status: Status; standing: string } {
  if (!call.missed) return { status: call.status, standing: standingOf(call) };
  return call.recovered_by === undefined
    ? { status: "failure", standing: "missed" }
    : { status: "success", standing: "recovered" };
}

/** What a reader should know beyond what was done and how it ended. */
export function remarksOn(call: Call): string[] {
  const { verdict, agent_id: agentId, agent_type: agentType, channels, secrets } = call;
  const judged = verdict && verdict.decision !== "pass" && `${verdict.shadow ? "would " : ""}${verdict.decision}`;
  return [
    judged && `${judged}: ${verdict.rule}`,
    verdict?.taint && `tainted by ${verdict.taint.sequence}`,
    call.egress?.join(", "),
    call.mcp?.changed && "changed tool",
    call.disagreement && "witnesses disagree on the arguments",
    channels.includes("mcp") && channels.length > 1 && "2 witnesses",
    call.recovered_by !== undefined && `recovered by ${call.recovered_by}`,
    call.reconstructed && "reconstructed",
    agentId !== undefined && `subagent ${agentType ?? agentId}`,
    secrets !== undefined && `${secrets} redacted`,
  ].filter((remark) => typeof remark === "string");
}

/** Where a secret was seen, in the words that help most to find it: its variable, file or command. */
export function whereSeen({ variables, files, commands, places }: Secret): string {
  const sources = [...files, ...commands];
  const named = variables.length > 0 ? [variables.join(", ")] : [];
  return [...named, ...(sources.length > 0 ? [sources.join("; ")] : [])].join(" in ") || places.join(", ");
}

/** The start of a prompt or a reply, on one line. */
export function titleOf(text: string | undefined, width = TITLE_LENGTH): string | null {
  return (
    shortened(
      (text ?? "")
        .slice(0, 4 * width)
        .replace(/\s+/g, " ")
        .trim(),
      width,
    ) || null
  );
}

/** `summaryOf` for a list. The end of a path or a command says as much as its start, so the middle is cut. */
export function briefOf(call: Call, width: number, content?: Content): string {
  const words = titleOf(content?.prompt ?? content?.reply, width);
  if (words !== null) return words;
  const whole = summaryOf(call) || (call.role === "prompt" ? "(not kept)" : "");
  const isPath = call.kinds?.every((kind) => kind === "read" || kind === "write");
  const text = isPath && whole.startsWith(`${call.cwd}/`) ? whole.slice(`${call.cwd}/`.length) : whole;
  if (text.length <= width) return text;
  const end = Math.floor(width / 3);
  return `${text.slice(0, width - end - 1)}…${text.slice(-end)}`.toWellFormed();
}
