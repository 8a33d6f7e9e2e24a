import { randomUUID } from "node:crypto";
import { ASKING_METHODS, boundedName, CALL_METHODS, qualifiedName } from "../emitter-sdk/mcp-report.ts";
import { idsInMeta } from "../hosts/mcp-clients.ts";
import { Call, DeferredCalls, serverRequest } from "./calls.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import { type Message, membersOf, type Side, textOf } from "./messages.ts";
import type { Reporter, ReportResult } from "./reporter.ts";
import type { ToolLists } from "./tool-lists.ts";

/** A receipt that a message has asked for. */
export interface PendingReport {
  call: Call;
  isStart: boolean;
  result: Promise<ReportResult>;
}

/** What a request's response is for: to end a call, or to be read. */
type ResponseUse = Call | ((response: Message) => void);

const OTHER: Record<Side, Side> = { client: "server", server: "client" };
const TASK_STATUS_NOTIFICATIONS = new Set(["notifications/tasks", "notifications/tasks/status"]);

/** Follows the messages of both sides, and reports what they mean. It changes and delays none. */
export class Conversation {
  readonly #reporter: Reporter;
  readonly #toolLists: ToolLists;
  readonly #deferred = new DeferredCalls();
  /** By the side that asked and the request's id, since each side numbers its own requests. */
  readonly #open = new KeyedQueue<ResponseUse>((oldest) => void (oldest instanceof Call && oldest.end("unobserved")));
  #latestCall: Call | undefined;

  constructor(reporter: Reporter, toolLists: ToolLists) {
    this.#reporter = reporter;
    this.#toolLists = toolLists;
  }

  get hasOpenRequests(): boolean {
    return this.#open.size > 0;
  }

  read(side: Side, message: Message): PendingReport | undefined {
    if (message.isResponse) this.#readResponse(side, message);
    else if (message.cancels !== undefined) return this.#readCancellation(side, message);
    else if (side === "client") return this.#readClient(message);
    else this.#readServer(message);
    return undefined;
  }

  /** The server will never see this request of the client's. */
  withdraw(id: string, call: Call): void {
    this.#open.take(`client ${id}`, (use) => use === call);
  }

  /** One side has gone away. */
  close(): void {
    for (const open of this.#open.takeAll()) if (open instanceof Call) void open.end("disconnected");
    this.#deferred.close();
    this.#toolLists.flush();
  }

  #readClient(message: Message): PendingReport | undefined {
    const { id, params } = message;
    const method = CALL_METHODS.find((known) => known === message.method);
    if (!method) {
      const use = this.#useOfResponseTo(message);
      if (use) this.#open.add(`client ${id}`, use);
      return undefined;
    }
    const named = method === "tools/call" ? boundedName(textOf(params.name) ?? "") : method;
    const tool = qualifiedName(this.#reporter.source.name, named);
    const { callId, session } = idsInMeta(membersOf(params._meta));
    const resumed = this.#deferred.resume(tool, params, callId);
    this.#toolLists.flush();
    this.#latestCall = new Call(this.#reporter, resumed ?? { method, call: callId ?? randomUUID(), tool, session });
    return this.#begin("client", message, this.#latestCall);
  }

  #readServer(message: Message): void {
    if (TASK_STATUS_NOTIFICATIONS.has(message.method ?? "")) this.#deferred.noteStatus(message.params);
    const method = ASKING_METHODS.find((known) => known === message.method);
    if (!method) return;
    const during = this.#latestCall?.hasEnded === false ? this.#latestCall : undefined;
    this.#begin("server", message, new Call(this.#reporter, serverRequest(method, during)));
  }

  #begin(side: Side, { id, content }: Message, call: Call): PendingReport {
    const result = call.start(content);
    // A lenient server runs a call that has no id, and never says how that went.
    if (id === undefined) void call.end("unobserved");
    else this.#open.add(`${side} ${id}`, call);
    return { call, isStart: true, result };
  }

  #useOfResponseTo({ method, params }: Message): ResponseUse | undefined {
    const taskId = textOf(params.taskId);
    switch (method) {
      case "tools/list":
        return this.#toolLists.expectPage(params.cursor);
      case "tasks/result":
        return (response) => this.#deferred.noteResult(taskId, response);
      case "tasks/get":
      case "tasks/cancel":
        return ({ result }) => this.#deferred.noteStatus(result);
      default:
        return undefined;
    }
  }

  #readCancellation(side: Side, { cancels, content }: Message): PendingReport | undefined {
    const call = this.#open.take(`${side} ${cancels}`, (use) => use instanceof Call);
    if (!(call instanceof Call)) return undefined;
    const result = call.end("cancelled", content === "too-large" ? undefined : content);
    return result && { call, isStart: false, result };
  }

  #readResponse(side: Side, response: Message): void {
    const use = this.#open.take(`${OTHER[side]} ${response.id}`);
    if (side === "server") this.#noteServer(response, use === undefined);
    if (side === "server" && use === undefined) this.#toolLists.addUnasked(response);
    if (!(use instanceof Call)) use?.(response);
    else if (side === "client" || !this.#deferred.defer(use, response.result)) {
      void use.end("answered", response.content);
    }
  }

  /** A server names itself in its answer to `initialize` or, since revision 2026-07-28, in any result. */
  #noteServer({ result }: Message, mayBeGreeting: boolean): void {
    const inMeta = membersOf(result._meta)["io.modelcontextprotocol/serverInfo"];
    const { name, version } = membersOf(inMeta ?? (mayBeGreeting && result.serverInfo));
    if (typeof name !== "string") return;
    this.#reporter.source.serverName = boundedName(name);
    this.#reporter.source.serverVersion = boundedName(textOf(version) ?? "");
  }
}
