// The boundary: the lines of one of Copilot CLI's transcripts become the steps that they stand for.
import type { JsonObject } from "../../../receipt/json.ts";
import { objectIn, objectsIn, textAt, textIn } from "../../arguments.ts";
import { exited, failed, succeeded } from "../../outcomes.ts";
import { optionalName, requiredName } from "../../payload.ts";
import { asArguments } from "../../tools.ts";
import { type Author, type Result, type Start, type Step, timeIn } from "../../transcript/steps.ts";
import { commandIn, failureOf, outcomeOfText } from "../outcomes.ts";

function resultOf({ tool, input }: Pick<Start, "input" | "tool">, { success, error, result }: JsonObject): Result {
  if (success !== true) return { outcome: failureOf(objectIn(error).code, textIn(objectIn(error).message)) };
  const text = textIn(objectIn(result).content);
  const outcome = outcomeOfText(tool, text, result ?? text);
  if (tool === "task") return { outcome, taskId: /agent_id: ([\w-]+)/.exec(text)?.[1] };
  if (tool === "stop_bash") {
    const stopped = { taskId: textAt(objectIn(input), "shellId"), outcome: failed(undefined, "cancelled") };
    return { outcome, endings: text.endsWith(" stopped>") ? [stopped] : [] };
  }
  if (!/^(read_|write_)?(bash|powershell)$/.test(tool)) return { outcome };
  const { outcome: command, shellId: taskId } = commandIn(text, text);
  const hasLearnt = tool.includes("_") && command.status !== "pending";
  return { outcome, taskId, endings: hasLearnt ? [{ taskId, outcome: command }] : [] };
}

function notificationSteps({ type, shellId, agentId, exitCode, status }: JsonObject, time: number): Step[] {
  if (type === "shell_completed" && typeof exitCode === "number") {
    return [{ kind: "task-end", time, taskId: textIn(shellId), outcome: exited(exitCode, "") }];
  }
  if (type !== "agent_completed") return [];
  return [
    { kind: "task-end", time, taskId: textIn(agentId), outcome: status === "completed" ? succeeded() : failed() },
  ];
}

export class SessionEvents {
  #session: Author;
  readonly #subagentTypes = new Map<string | undefined, string | undefined>();

  constructor(sessionId: string) {
    this.#session = { sessionId };
  }

  stepsIn(row: JsonObject): Step[] {
    const [data, agentId] = [objectIn(row.data), optionalName(row, "agentId")];
    const [id, time] = [textAt(row, "id"), (): number => timeIn(row.timestamp)];
    const author = (): Author => ({
      ...this.#session,
      model: optionalName(data, "model"),
      agentId,
      agentType: agentId && this.#subagentTypes.get(agentId),
    });
    switch (row.type) {
      case "session.start":
      case "session.resume": {
        const cwd = textAt(objectIn(data.context), "cwd") ?? this.#session.cwd;
        this.#session = { sessionId: optionalName(data, "sessionId") ?? this.#session.sessionId, cwd };
        return [];
      }
      case "subagent.started":
        this.#subagentTypes.set(agentId, optionalName(data, "agentType"));
        return [];
      case "user.message": {
        const isTyped =
          agentId === undefined && (data.source ?? "user") === "user" && data.isAutopilotContinuation !== true;
        return isTyped ? [{ kind: "prompt", author: author(), time: time(), text: textIn(data.content), id }] : [];
      }
      case "assistant.message": {
        if (agentId !== undefined || data.parentToolCallId !== undefined) return [];
        const text = objectsIn(data.toolRequests).length === 0 ? textIn(data.content) : "";
        const message: Step = { kind: "message", time: time() };
        return text === "" ? [message] : [message, { kind: "text", author: author(), time: time(), text, id }];
      }
      case "tool.execution_start": {
        const [callId, tool] = [requiredName(data, "toolCallId"), optionalName(data, "toolName") ?? "unknown"];
        const [input, hasNoHook] = [asArguments(data.arguments), data.isUserRequested === true];
        return [{ kind: "start", author: author(), time: time(), callId, tool, input, hasNoHook }];
      }
      case "tool.execution_complete":
        return [
          {
            kind: "result",
            callId: requiredName(data, "toolCallId"),
            time: time(),
            resultFor: (call) => resultOf(call, data),
          },
        ];
      case "system.notification":
        return notificationSteps(objectIn(data.kind), time());
      case "abort":
        return [{ kind: "interruption" }];
      case "session.shutdown":
        return [{ kind: "exit" }];
      default:
        return [];
    }
  }
}
