// A file's blame for a terminal, as JSON Lines, and in the Agent Trace format.
import { randomUUID } from "node:crypto";
import { VERSION } from "../../common/package.ts";
import { columns, printable, shortened, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { CallOrigin } from "../../store/queries/workspace.ts";
import { runGit } from "../changes/index.ts";
import type { Blame } from "./blame.ts";
import type { GitOrigin } from "./git-blame.ts";

const WIDTHS = { author: 16, prompt: 100 };
const LONGEST_MODEL_ID = 250;

/** The prompts that are still kept, by the sequence of their receipts. */
export type Prompts = ReadonlyMap<number, { prompt?: string }>;

export const callsIn = ({ lines }: Blame): CallOrigin[] =>
  [...new Set(lines.flatMap(({ call }) => call ?? []))].sort((one, other) => one.sequence - other.sequence);

export function jsonOfBlame({ lines }: Blame): JsonObject[] {
  return lines.map(({ git, call, calls }, at) => ({
    line: at + 1,
    session_id: call?.session ?? null,
    sequence: call?.sequence ?? null,
    agent: call?.agent ?? null,
    turn: call?.turn ?? null,
    calls: calls ?? [],
    commit: git?.commit ?? null,
  }));
}

function cellsOf({ commit, author, time }: GitOrigin): string[] {
  // A commit's date may be any number.
  const date = new Date(time).toJSON();
  return [commit.slice(0, 8), shortened(printable(author), WIDTHS.author), date ? localTime(date).slice(0, 10) : ""];
}

/** Each line with its commit and its call, and below them each call with its session and its prompt. */
export function linesOfBlame(blame: Blame, prompts: Prompts): string[] {
  const commits = new Set(blame.lines.flatMap(({ git }) => git ?? []));
  const cells = new Map([...commits].map((git) => [git, cellsOf(git)]));
  const margins = columns(
    blame.lines.map(({ git, call, calls = [] }, at) => [
      ...((git && cells.get(git)) ?? ["", "not committed", ""]),
      call ? `${printable(call.agent ?? "")} ${call.sequence}${calls.length > 1 ? "?" : ""}` : "",
      `${at + 1}`.padStart(`${blame.lines.length}`.length),
    ]),
  );
  const lines = blame.lines.map(({ text, call }, at) => {
    const shown = text.trimEnd().split("\t").map(printable).join("\t");
    return `${styled(call ? "cyan" : "dim", margins[at] ?? "")}  ${shown}`.trimEnd();
  });
  const calls = callsIn(blame).map(({ sequence, session, time, tool, turn }) => [
    `${sequence}`,
    localTime(new Date(time).toISOString()),
    printable(tool ?? ""),
    `session ${printable(session.slice(0, 13))}`,
    shortened(
      printable(prompts.get(turn ?? 0)?.prompt?.replace(/\s+/g, " ") ?? "(its prompt is not kept)"),
      WIDTHS.prompt,
    ),
  ]);
  return [
    ...lines,
    "",
    ...(calls.length > 0 ? columns(calls) : ["No agent is known to have written any of these lines."]),
  ];
}

/** Agent Trace 0.1.0. Its line numbers are those of a revision, so one is named only if the file is as committed. */
export async function agentTraceOf({ root, path, lines, isCommitted }: Blame): Promise<JsonObject> {
  const sessions = new Map<string, { call: CallOrigin; ranges: { start_line: number; end_line: number }[] }>();
  for (const [at, { call }] of lines.entries()) {
    if (!call) continue;
    const session = sessions.get(call.session) ?? { call, ranges: [] };
    sessions.set(call.session, session);
    const last = session.ranges.at(-1);
    if (last?.end_line === at) last.end_line += 1;
    else session.ranges.push({ start_line: at + 1, end_line: at + 1 });
  }
  const conversations = [...sessions.values()].map(({ call, ranges }) => ({
    url: `urn:tool-receipts:session:${encodeURIComponent(call.session)}`,
    contributor: { type: "ai", model_id: call.model?.slice(0, LONGEST_MODEL_ID) },
    ranges,
  }));
  const revision = isCommitted ? (await runGit(["rev-parse", "HEAD"], { cwd: root })).toString().trim() : undefined;
  return {
    version: "0.1.0",
    id: randomUUID(),
    timestamp: new Date().toISOString(),
    vcs: revision && { type: "git", revision },
    tool: { name: "tool-receipts", version: VERSION },
    files: [{ path, conversations }],
  };
}
