// The boundary: a message, `{session, info, parts}`, becomes the steps that it stands for.
import type { JsonObject } from "../../../receipt/json.ts";
import { objectIn, objectsIn, textAt, textIn } from "../../arguments.ts";
import { optionalName, requiredName } from "../../payload.ts";
import { type Author, type Result, resultStep, type Step, timeIn } from "../../transcript/steps.ts";
import { outcomeOfError, outcomeOfResult, subagentIn, typedIn } from "../outcomes.ts";

function authorOf(session: JsonObject, info: JsonObject): Author {
  const [id, parent] = [requiredName(session, "id"), optionalName(session, "parentID")];
  const subagent = parent === undefined ? {} : { agentId: id, agentType: optionalName(info, "agent") };
  const model = optionalName(info, "modelID") ?? optionalName(objectIn(info.model), "modelID");
  return { sessionId: parent ?? id, cwd: textAt(session, "directory"), model, ...subagent };
}

function resultOf(tool: string, { status, error, title, output, metadata }: JsonObject): Result | undefined {
  if (status === "completed") {
    const result = { title, output, metadata };
    return { outcome: outcomeOfResult(tool, result), subagentId: subagentIn(tool, result) };
  }
  if (status !== "error") return undefined;
  const outcome = outcomeOfError(textIn(error));
  // A call can be aborted while the model is still writing it.
  return { outcome, hasNoHook: outcome.facts.cause === "cancelled" };
}

/** A fork's copy of a part is created anew, and keeps the times of its state. */
function callSteps(part: JsonObject, author: Author, messageTime: number): Step[] {
  const state = objectIn(part.state);
  if (state.status === "pending") return [];
  const { start, end } = objectIn(state.time);
  const [callId, tool, time] = [requiredName(part, "callID"), optionalName(part, "tool") ?? "unknown", timeIn(start)];
  const since = Math.min(time, timeIn(part.created ?? messageTime));
  const result = resultOf(tool, state);
  const ending = result ? [resultStep(callId, timeIn(end ?? start), result)] : [];
  return [{ kind: "start", author, time, since, callId, tool, input: state.input }, ...ending];
}

/** A fork gives its copies new ids, so a message is known by its time. */
export function stepsIn(row: JsonObject): Step[] {
  const [info, parts] = [objectIn(row.info), objectsIn(row.parts)];
  const [author, time] = [authorOf(objectIn(row.session), info), timeIn(objectIn(info.time).created)];
  const said = parts.filter(({ type }) => type === "text" || type === "file");
  if (info.role === "user") {
    const text = author.agentId === undefined ? typedIn(said) : undefined;
    return text === undefined ? [] : [{ kind: "prompt", author, time, text, id: "message" }];
  }
  const calls = parts.filter(({ type }) => type === "tool").flatMap((part) => callSteps(part, author, time));
  if (author.agentId !== undefined) return calls;
  const isReply = calls.length === 0 && info.summary !== true && info.finish !== undefined;
  const text = isReply ? textIn(said) : "";
  return [
    { kind: "message", time },
    ...calls,
    ...(text ? [{ kind: "text", author, time, text, id: "message" } as const] : []),
  ];
}
