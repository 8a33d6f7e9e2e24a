import { randomUUID } from "node:crypto";
import { ASKING_METHODS, type Phase, type RecordedMethod } from "../emitter-sdk/mcp-report.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { type Content, contentOf, type Members, type Message, membersOf, textOf } from "./messages.ts";
import type { CallIdentity, Reporter, ReportResult } from "./reporter.ts";

/** A request that has receipts. However often it is ended, it has one ending. */
export class Call {
  readonly identity: CallIdentity;
  /** The proxy has answered it, and the server never saw it. */
  wasRefused = false;
  readonly #reporter: Reporter;
  #hasEnded = false;
  #askedKeys: Set<string> | undefined;

  constructor(reporter: Reporter, identity: CallIdentity) {
    this.#reporter = reporter;
    this.identity = identity;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  start(request: Content): Promise<ReportResult> {
    return this.#reporter.report(this.identity, "start", request);
  }

  /** `undefined` if it had ended already. */
  end(phase: Phase, content?: Content): Promise<ReportResult> | undefined {
    if (this.#hasEnded) return undefined;
    this.#hasEnded = true;
    return this.#reporter.report(this.identity, phase, content);
  }

  /** For a call whose start is known to have no receipt. */
  drop(): void {
    this.#hasEnded = true;
  }

  /** Reports the requests inside a result. A task repeats them at each poll until they are answered. */
  noteInputRequests(requests: unknown): void {
    const earlier = this.#askedKeys;
    const entries = Object.entries(membersOf(requests)).slice(0, PROXY_LIMITS.backlogReports);
    if (entries.length > 0) this.#askedKeys = new Set(entries.map(([key]) => key));
    for (const [key, request] of entries) {
      const method = ASKING_METHODS.find((known) => known === membersOf(request).method);
      if (!method || earlier?.has(key)) continue;
      void this.#reporter.report(serverRequest(method, this), "asked", contentOf(request));
    }
  }
}

/** A request of the server's, such as for sampling, belongs to the call during which it came. */
export function serverRequest(method: RecordedMethod, during: Call | undefined): CallIdentity {
  return { method, call: randomUUID(), during: during?.identity.call, session: during?.identity.session };
}

const retryKey = (tool: string | undefined, state: unknown): string => `retry ${tool} ${textOf(state) ?? ""}`;
const taskKey = (taskId: unknown): string => `task ${textOf(taskId) ?? ""}`;

/**
 * Calls whose response was not their outcome. The server made a task of one (since revision 2025-11-25),
 * or needs input and expects the request again (since 2026-07-28).
 */
export class DeferredCalls {
  readonly #calls = new KeyedQueue<Call>((call) => void call.end("unobserved"));

  /** Returns whether `result` defers the call. */
  defer(call: Call, result: Members): boolean {
    if (result.resultType === "input_required") {
      call.noteInputRequests(result.inputRequests);
      this.#calls.add(retryKey(call.identity.tool, result.requestState), call);
      return true;
    }
    const task = result.resultType === "task" ? result : membersOf(result.content === undefined && result.task);
    if (textOf(task.taskId) === undefined) return false;
    this.#calls.add(taskKey(task.taskId), call);
    this.noteStatus(task);
    return true;
  }

  /** The call that a request repeats with the input that was needed. The request takes its place. */
  resume(tool: string, params: Members, clientsId: string | undefined): CallIdentity | undefined {
    if (params.requestState === undefined && params.inputResponses === undefined) return undefined;
    const isSame = ({ identity }: Call): boolean => clientsId === undefined || clientsId === identity.call;
    return this.#calls.take(retryKey(tool, params.requestState), isSame)?.identity;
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
