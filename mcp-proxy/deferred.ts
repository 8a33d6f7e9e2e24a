import type { Call } from "./call.ts";
import { contentOf, type Members, type Message, membersOf, textOf } from "./messages.ts";
import type { Subject } from "./reporter.ts";
import { Waiting } from "./waiting.ts";

const retryKey = (tool: string | undefined, state: unknown): string => `retry ${tool} ${textOf(state) ?? ""}`;
const taskKey = (taskId: unknown): string => `task ${textOf(taskId) ?? ""}`;

/**
 * Calls whose response was not their outcome. The server made a task of one (since revision 2025-11-25),
 * or needs input and expects the request again (since 2026-07-28).
 */
export class Deferred {
  readonly #calls = new Waiting<Call>((call) => void call.end("unobserved"));

  /** Returns whether `result` defers the call. */
  defer(call: Call, result: Members): boolean {
    if (result.resultType === "input_required") {
      call.noteInputRequests(result.inputRequests);
      this.#calls.add(retryKey(call.subject.tool, result.requestState), call);
      return true;
    }
    const task = result.resultType === "task" ? result : membersOf(result.content === undefined && result.task);
    if (textOf(task.taskId) === undefined) return false;
    this.#calls.add(taskKey(task.taskId), call);
    this.noteStatus(task);
    return true;
  }

  /** The call that a request repeats with the input that was needed. The request takes its place. */
  resume(tool: string, params: Members, clientsId: string | undefined): Subject | undefined {
    if (params.requestState === undefined && params.inputResponses === undefined) return undefined;
    const isSame = ({ subject }: Call): boolean => clientsId === undefined || clientsId === subject.call;
    return this.#calls.take(retryKey(tool, params.requestState), isSame)?.subject;
  }

  /** `response` answers a `tasks/result`. */
  noteResult(taskId: string | undefined, response: Message): void {
    void this.#calls.take(taskKey(taskId))?.end("answered", response.content);
  }

  noteStatus({ taskId, status, statusMessage, result, error, inputRequests }: Members): void {
    const key = taskKey(taskId);
    this.#calls.peek(key)?.noteInputRequests(inputRequests);
    if (status === "cancelled") {
      void this.#calls.take(key)?.end("cancelled");
    } else if (status === "failed") {
      const failure = error ? { error } : { result: { isError: true, content: [{ text: statusMessage }] } };
      void this.#calls.take(key)?.end("answered", contentOf(failure));
    } else if (status === "completed" && result !== undefined) {
      void this.#calls.take(key)?.end("answered", contentOf({ result }));
    }
  }

  /** A task may outlive the connection, so its end is no failure. */
  close(): void {
    for (const call of this.#calls.takeAll()) void call.end("unobserved");
  }
}
