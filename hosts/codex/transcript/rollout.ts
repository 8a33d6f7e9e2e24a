// The boundary: the lines of one of Codex's transcripts become the steps that they stand for.
import { resolve } from "node:path";
import type { JsonObject } from "../../../receipt/json.ts";
import { objectIn, textAt, textIn } from "../../arguments.ts";
import { failed } from "../../outcomes.ts";
import { optionalName, requiredName } from "../../payload.ts";
import { type Author, resultStep, type Start, type Step, timeIn } from "../../transcript/steps.ts";
import { outcomeOfResult } from "../outcomes.ts";
import { type Call, callInItem, callSent, hasHook, resultOfOutput } from "./calls.ts";

/** These sort by the time at which they were made. */
const UUID_7 = /^[\da-f]{8}-[\da-f]{4}-7/;

export class Rollout {
  #meta: JsonObject | undefined;
  #author: Author = { sessionId: "" };
  /** A fork begins with its parent's turns, under new timestamps. */
  #isInCopy = false;
  /** The calls that the model has sent, by id, until they have a result. */
  readonly #sent = new Map<string, Call | "background">();
  /** When the model last sent a script. The hooks of that script's calls ran after it. */
  #scriptTime: number | undefined;

  stepsIn(row: JsonObject): Step[] {
    const payload = objectIn(row.payload);
    if (row.type === "session_meta") this.#begin(payload);
    else if (row.type === "turn_context" || payload.type === "task_started") this.#enterTurn(payload);
    else if (this.#isInCopy) return [];
    else if (row.type === "response_item") return this.#responseSteps(payload, row);
    else if (row.type === "event_msg") return this.#eventSteps(payload, row);
    return [];
  }

  #begin(meta: JsonObject): void {
    if (this.#meta) return;
    const id = requiredName(meta, "id");
    const sessionId = optionalName(meta, "session_id") ?? id;
    const subagent = sessionId === id ? {} : { agentId: id, agentType: optionalName(meta, "agent_role") ?? "default" };
    [this.#meta, this.#author] = [meta, { sessionId, cwd: textAt(meta, "cwd"), ...subagent }];
  }

  #enterTurn(turn: JsonObject): void {
    const [turnId = "", ownId = ""] = [textAt(turn, "turn_id"), textAt(this.#meta ?? {}, "id")];
    this.#isInCopy = typeof this.#meta?.forked_from_id === "string" && UUID_7.test(turnId) && turnId < ownId;
    const { model, cwd } = this.#author;
    this.#author = { ...this.#author, model: optionalName(turn, "model") ?? model, cwd: textAt(turn, "cwd") ?? cwd };
  }

  #knownAuthor(): Author {
    if (this.#meta) return this.#author;
    throw new Error("Its session is not known, since the file's first line is missing.");
  }

  #start(callId: string, time: number, { tool, input, folder }: Call): Start {
    const known = this.#knownAuthor();
    const author = folder ? { ...known, cwd: resolve(known.cwd ?? "/", folder) } : known;
    return { kind: "start", author, time, callId, tool, input, hasNoHook: !hasHook(tool) };
  }

  #responseSteps(item: JsonObject, { timestamp }: JsonObject): Step[] {
    if (!/^(function|custom_tool)_call(_output)?$/.test(textIn(item.type))) return [];
    const [callId, time] = [requiredName(item, "call_id"), timeIn(timestamp)];
    if (item.name !== undefined && item.output === undefined) {
      const call = callSent(item);
      if (call) this.#sent.set(callId, call);
      else this.#scriptTime = time;
      return [{ kind: "message", time }, ...(call ? [this.#start(callId, time, call)] : [])];
    }
    const call = this.#sent.get(callId);
    if (call === undefined || call === "background") return [];
    const result = resultOfOutput(call, item.output);
    if (result.taskId === undefined) this.#sent.delete(callId);
    else this.#sent.set(callId, "background");
    return [resultStep(callId, time, result)];
  }

  /** Newer versions write what was said as items, and older ones as events. */
  #eventSteps(event: JsonObject, { timestamp }: JsonObject): Step[] {
    const item = event.type === "item_completed" ? objectIn(event.item) : {};
    const hasItems = this.#meta?.history_mode === "paginated";
    const type = hasItems ? item.type : event.type;
    if (/^(user_message|UserMessage|agent_message|AgentMessage)$/.test(textIn(type))) {
      if (this.#author.agentId !== undefined) return [];
      const said = {
        author: this.#knownAuthor(),
        time: timeIn(timestamp),
        text: textIn(hasItems ? item.content : event.message),
      };
      if (/^user/i.test(textIn(type))) return [{ kind: "prompt", ...said }];
      return [
        { kind: "message", time: said.time },
        { kind: "text", ...said },
      ];
    }
    if (event.type === "task_complete") return [{ kind: "turn-end" }];
    if (event.type === "turn_aborted") return [{ kind: "interruption" }];
    if (event.type === "mcp_tool_call_end" && this.#sent.delete(textIn(event.call_id))) {
      const { Ok: result, Err: error } = objectIn(event.result);
      const outcome = result === undefined ? failed(textIn(error)) : outcomeOfResult(result);
      return [resultStep(textIn(event.call_id), timeIn(timestamp), { outcome })];
    }
    return this.#itemSteps(item, event, timestamp);
  }

  #itemSteps(item: JsonObject, { started_at_ms: started }: JsonObject, timestamp: JsonObject[string]): Step[] {
    const call = callInItem(item);
    if (!call) return [];
    const [callId, time, { outcome }] = [requiredName(item, "id"), timeIn(timestamp), call];
    const sent = this.#sent.get(callId);
    // Only what the model is sent says why a command never ran.
    if (typeof sent === "object" && item.type === "CommandExecution" && item.exit_code === undefined) return [];
    this.#sent.delete(callId);
    if (sent === "background") return [{ kind: "task-end", callId, time, outcome }];
    const start = sent ? [] : [{ ...this.#start(callId, timeIn(started ?? timestamp), call), since: this.#scriptTime }];
    return [...start, resultStep(callId, time, { outcome })];
  }
}
