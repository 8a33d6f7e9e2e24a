// The boundary: the lines of one of Gemini CLI's transcripts become the steps that they stand for. The client writes a
// message again each time that it changes, so only what is new in it counts.
import { basename, dirname } from "node:path";
import type { JsonObject } from "../../../receipt/json.ts";
import { objectIn, objectsIn, textIn } from "../../arguments.ts";
import { optionalName, requiredName } from "../../payload.ts";
import { type Author, resultStep, type Step, timeIn } from "../../transcript/steps.ts";
import { typedPartOf } from "../prompts.ts";
import { resultOf } from "./results.ts";

const NOT_TYPED = /^\s*(?:$|<(?:session_context|hook_context|state_snapshot)>)/;

export class Chat {
  readonly #path: string;
  readonly #cwd: string | undefined;
  #author: Author | undefined;
  /** The messages and calls that have been seen, and when each call ended. */
  readonly #seen = new Set<string>();
  readonly #ends = new Map<string, number | undefined>();

  constructor(path: string, cwd: string | undefined) {
    this.#path = path;
    this.#cwd = cwd;
  }

  stepsIn(row: JsonObject): Step[] {
    if (row.projectHash !== undefined) this.#author ??= this.#authorIn(row);
    const messages = row.type === undefined ? objectsIn(objectIn(row.$set).messages) : [row];
    return messages.flatMap((message) => {
      if (message.type !== "user" && message.type !== "gemini") return [];
      if (!this.#author) throw new Error("Its session is not known, since the file's first line is missing.");
      return message.type === "user"
        ? this.#promptSteps(message, this.#author)
        : this.#modelSteps(message, this.#author);
    });
  }

  #authorIn(head: JsonObject): Author {
    const id = requiredName(head, "sessionId");
    if (head.kind !== "subagent") return { sessionId: id, cwd: this.#cwd };
    return { sessionId: basename(dirname(this.#path)), agentId: id, cwd: this.#cwd };
  }

  #isNew(name: string): boolean {
    return this.#seen.size < this.#seen.add(name).size;
  }

  #promptSteps(message: JsonObject, author: Author): Step[] {
    const [id, text] = [requiredName(message, "id"), typedPartOf(textIn(message.content))];
    const isResult = objectsIn(message.content).some((part) => part.functionResponse !== undefined);
    if (isResult || author.agentId !== undefined || NOT_TYPED.test(text) || !this.#isNew(id)) return [];
    return [{ kind: "prompt", author, time: timeIn(message.timestamp), text, id }];
  }

  #modelSteps(message: JsonObject, whose: Author): Step[] {
    const [id, time] = [requiredName(message, "id"), timeIn(message.timestamp)];
    const [author, text] = [{ ...whose, model: optionalName(message, "model") }, textIn(message.content)];
    const steps: Step[] = this.#isNew(id) ? [{ kind: "message", time, id }] : [];
    if (steps.length > 0 && text !== "" && author.agentId === undefined)
      steps.push({ kind: "text", author, time, text, id });
    return [...steps, ...objectsIn(message.toolCalls).flatMap((call) => this.#callSteps(call, author, id, time))];
  }

  /** A call that reuses an id is written over the earlier one, in that one's message. */
  #callSteps(call: JsonObject, author: Author, messageId: string, messageTime: number): Step[] {
    const [callId, tool] = [requiredName(call, "id"), optionalName(call, "name") ?? "unknown"];
    const [name, time, result] = [`${messageId} ${callId}`, timeIn(call.timestamp), resultOf(tool, call)];
    const ended = this.#ends.get(name);
    const isAgain = ended !== undefined && result === undefined && time > ended;
    if (ended !== undefined && !isAgain) return [];
    const start: Step = { kind: "start", author, time: isAgain ? time : messageTime, callId, tool, input: call.args };
    const steps = this.#isNew(name) || isAgain ? [start] : [];
    this.#ends.set(name, result && time);
    return result ? [...steps, resultStep(callId, time, result)] : steps;
  }
}
