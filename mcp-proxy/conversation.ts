import { randomUUID } from "node:crypto";
import { LIMITS } from "../emitter-sdk/limits.ts";
import { ASKING_METHODS, boundedName, CALL_METHODS, qualifiedName } from "../emitter-sdk/mcp-report.ts";
import { Call } from "./call.ts";
import { Deferred } from "./deferred.ts";
import { Listing } from "./listing.ts";
import { type Message, membersOf, textOf } from "./messages.ts";
import type { Delivery, Reporter } from "./reporter.ts";
import { Waiting } from "./waiting.ts";

export type Side = "client" | "server";

/** A receipt that a message has asked for. */
export interface Step {
  call: Call;
  isStart: boolean;
  delivery: Promise<Delivery>;
}

/** What a request's response is for: to end a call, or to be read. */
type Expectation = Call | ((response: Message) => void);

const OTHER: Record<Side, Side> = { client: "server", server: "client" };
const TASK_STATUS_NOTIFICATIONS = new Set(["notifications/tasks", "notifications/tasks/status"]);

/** Follows the messages of both sides, and reports what they mean. It changes and delays none. */
export class Conversation {
  readonly #reporter: Reporter;
  readonly #listing: Listing;
  readonly #deferred = new Deferred();
  /** By the side that asked and the request's id, since each side numbers its own requests. */
  readonly #open = new Waiting<Expectation>((oldest) => void (oldest instanceof Call && oldest.end("unobserved")));
  #latestCall: Call | undefined;

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
    this.#listing = new Listing(reporter);
  }

  get hasOpenRequests(): boolean {
    return this.#open.size > 0;
  }

  hear(side: Side, message: Message): Step | undefined {
    if (message.isResponse) this.#hearResponse(side, message);
    else if (message.cancels !== undefined) return this.#hearCancellation(side, message);
    else if (side === "client") return this.#hearClient(message);
    else this.#hearServer(message);
    return undefined;
  }

  /** The server will never see this request of the client's. */
  withdraw(id: string, call: Call): void {
    this.#open.take(`client ${id}`, (expectation) => expectation === call);
  }

  /** One side has gone away. */
  close(): void {
    for (const open of this.#open.takeAll()) if (open instanceof Call) void open.end("disconnected");
    this.#deferred.close();
  }

  #hearClient(message: Message): Step | undefined {
    const { id, params } = message;
    const method = CALL_METHODS.find((known) => known === message.method);
    if (!method) {
      const reader = this.#readerFor(message);
      if (reader) this.#open.add(`client ${id}`, reader);
      return undefined;
    }
    const named = method === "tools/call" ? boundedName(textOf(params.name) ?? "") : method;
    const tool = qualifiedName(this.#reporter.witness.name, named);
    const given = textOf(membersOf(params._meta)["claudecode/toolUseId"]);
    const clientsId = given?.trim() && given.length <= LIMITS.nameLength ? given : undefined;
    const subject = this.#deferred.resume(tool, params, clientsId) ?? {
      method,
      call: clientsId ?? randomUUID(),
      tool,
    };
    this.#latestCall = new Call(this.#reporter, subject);
    return this.#begin("client", message, this.#latestCall);
  }

  #hearServer(message: Message): void {
    if (TASK_STATUS_NOTIFICATIONS.has(message.method ?? "")) this.#deferred.noteStatus(message.params);
    const method = ASKING_METHODS.find((known) => known === message.method);
    if (!method) return;
    const during = this.#latestCall?.hasEnded === false ? this.#latestCall.subject.call : undefined;
    this.#begin("server", message, new Call(this.#reporter, { method, call: randomUUID(), during }));
  }

  #begin(side: Side, { id, content }: Message, call: Call): Step {
    const delivery = call.start(content);
    // A lenient server runs a call that has no id, and never says how that went.
    if (id === undefined) void call.end("unobserved");
    else this.#open.add(`${side} ${id}`, call);
    return { call, isStart: true, delivery };
  }

  #readerFor({ method, params }: Message): Expectation | undefined {
    const [cursor, taskId] = [textOf(params.cursor), textOf(params.taskId)];
    switch (method) {
      case "tools/list":
        return (response) => this.#listing.add(cursor, response);
      case "tasks/result":
        return (response) => this.#deferred.noteResult(taskId, response);
      case "tasks/get":
      case "tasks/cancel":
        return ({ result }) => this.#deferred.noteStatus(result);
      default:
        return undefined;
    }
  }

  #hearCancellation(side: Side, { cancels, content }: Message): Step | undefined {
    const call = this.#open.take(`${side} ${cancels}`, (expectation) => expectation instanceof Call);
    if (!(call instanceof Call)) return undefined;
    const delivery = call.end("cancelled", content === "too-large" ? undefined : content);
    return delivery && { call, isStart: false, delivery };
  }

  #hearResponse(side: Side, response: Message): void {
    const expectation = this.#open.take(`${OTHER[side]} ${response.id}`);
    if (side === "server") this.#noteServer(response, expectation === undefined);
    if (side === "server" && expectation === undefined) this.#listing.addUnasked(response);
    if (!(expectation instanceof Call)) expectation?.(response);
    else if (side === "client" || !this.#deferred.defer(expectation, response.result)) {
      void expectation.end("answered", response.content);
    }
  }

  /** A server names itself in its answer to `initialize` or, since revision 2026-07-28, in any result. */
  #noteServer({ result }: Message, mayBeGreeting: boolean): void {
    const inMeta = membersOf(result._meta)["io.modelcontextprotocol/serverInfo"];
    const { name, version } = membersOf(inMeta ?? (mayBeGreeting && result.serverInfo));
    if (typeof name !== "string") return;
    this.#reporter.witness.serverName = boundedName(name);
    this.#reporter.witness.serverVersion = boundedName(textOf(version) ?? "");
  }
}
