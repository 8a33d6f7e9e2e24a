import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Readable } from "node:stream";
import type { Witness } from "../emitter-sdk/mcp-report.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { Conversation } from "./conversation.ts";
import { Debt } from "./debt.ts";
import type { Guard } from "./guard.ts";
import { Hold } from "./hold.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { NEWLINE } from "./lines.ts";
import { Link } from "./link.ts";
import type { ProxyOptions } from "./options.ts";
import { Outlet } from "./outlet.ts";
import { Reporter } from "./reporter.ts";
import { Tap } from "./tap.ts";

/** Whether the gate is enforcing. The proxy has to know before it forwards, and with the daemon down. */
export interface Enforcement {
  /** Cheap. False only if `isOn` would be. */
  mayBeOn: () => boolean;
  isOn: () => Promise<boolean>;
}

export interface RelaySetting {
  paths: Paths;
  options: ProxyOptions;
  witness: Witness;
  enforcement: Enforcement;
  guard: Guard;
  onClientGone: () => void;
}

function setFlowing(stream: Readable, flows: boolean): void {
  if (flows === stream.readableFlowing) return;
  if (flows) stream.resume();
  else stream.pause();
}

/** Moves the bytes between the client, which has this process's streams, and the server. */
export class Relay {
  readonly toClient: Outlet;
  readonly toServer: Outlet;
  readonly errors: Outlet;
  readonly reporter: Reporter;
  readonly debt: Debt;
  readonly #server: ChildProcessWithoutNullStreams;
  readonly #setting: RelaySetting;
  readonly #conversation: Conversation;
  readonly #tap: Tap;
  readonly #hold: Hold;
  #isHolding = false;
  #isClientMidLine = false;
  #isDaemonBehind = false;
  #hasInputEnded = false;
  #hasServerExited = false;

  constructor(server: ChildProcessWithoutNullStreams, setting: RelaySetting) {
    const { paths, options, witness, enforcement, guard } = setting;
    const regulate = (): void => this.#regulate();
    this.#server = server;
    this.#setting = setting;
    this.toClient = new Outlet(process.stdout, regulate);
    this.toServer = new Outlet(server.stdin, regulate);
    this.errors = new Outlet(process.stderr, regulate);
    const link = new Link(paths.emitSocket, (isBehind) => {
      this.#isDaemonBehind = isBehind;
      regulate();
    });
    this.reporter = new Reporter(link, paths.gaps, witness, options.command);
    this.#conversation = new Conversation(this.reporter);
    this.#tap = new Tap(this.#conversation, this.reporter);
    this.#hold = new Hold(this.#conversation, {
      forward: (bytes) => this.toServer.write(bytes),
      answer: (line) => this.toClient.insert(line),
      needsReceipt: async () => options.requireReceipt || enforcement.isOn(),
      onDropped: () => this.reporter.reportUnread(),
      onChange: regulate,
    });
    this.debt = new Debt(guard, {
      isUnderWay: () => !this.#tap.isEmpty || !this.#hold.isEmpty || !this.reporter.isIdle,
      hasOpenRequests: () => this.#conversation.hasOpenRequests,
    });

    process.stdin.on("data", (chunk: Buffer) => this.#fromClient(chunk));
    for (const name of ["end", "error"]) process.stdin.on(name, () => this.#endInput());
    server.stdout.on("data", (chunk: Buffer) => this.#fromServer(chunk));
    server.stderr.on("data", (chunk: Buffer) => this.errors.write(chunk));
    for (const stream of [server.stdout, server.stderr]) stream.on("error", () => {});
    server.on("exit", () => {
      this.#hasServerExited = true;
      regulate();
    });
  }

  get hasOpenRequests(): boolean {
    this.#tap.flush();
    return this.#conversation.hasOpenRequests;
  }

  /** The server is gone, and so are the calls that it had. */
  close(): void {
    this.#tap.end("server");
    this.#conversation.close();
  }

  #fromClient(chunk: Buffer): void {
    const { options, enforcement } = this.#setting;
    this.debt.incur();
    const mustHold = options.requireReceipt || enforcement.mayBeOn();
    // A line that has begun in one way ends in that way.
    const lineEnd = this.#isClientMidLine && mustHold !== this.#isHolding ? chunk.indexOf(NEWLINE) + 1 : 0;
    if (lineEnd > 0) this.#takeFromClient(chunk.subarray(0, lineEnd));
    if (!this.#isClientMidLine) this.#isHolding = mustHold || !this.#hold.isEmpty;
    if (lineEnd < chunk.length) this.#takeFromClient(lineEnd > 0 ? chunk.subarray(lineEnd) : chunk);
  }

  #takeFromClient(chunk: Buffer): void {
    if (this.#isHolding) {
      this.#tap.flush();
      this.#hold.push(chunk);
    } else {
      this.toServer.write(chunk);
      this.#tap.push("client", chunk);
    }
    this.#isClientMidLine = chunk[chunk.length - 1] !== NEWLINE;
  }

  #fromServer(chunk: Buffer): void {
    this.debt.incur();
    this.toClient.write(chunk);
    this.#tap.push("server", chunk);
    // The next call, perhaps to another server, is judged by what this result says.
    if (this.#isHolding) this.#tap.flush();
  }

  #endInput(): void {
    if (this.#hasInputEnded) return;
    this.#tap.end("client");
    this.#hold.end();
    this.#hasInputEnded = true;
    this.#regulate();
  }

  /** Reads no faster than the other side and the daemon take it. */
  #regulate(): void {
    const { stdin, stdout, stderr } = this.#server;
    const isHoldFull = this.#hold.isFull || this.toClient.unwrittenBytes > PROXY_LIMITS.heldBytes;
    setFlowing(process.stdin, !(this.#hasServerExited || this.#isDaemonBehind || this.toServer.isFull || isHoldFull));
    // What a server that has exited left in its pipes is bounded, and must be read before they are given up.
    setFlowing(stdout, this.#hasServerExited || (!this.#isDaemonBehind && !this.toClient.isFull));
    setFlowing(stderr, this.#hasServerExited || !this.errors.isFull);

    const isClientGone = (this.#hasInputEnded && this.#hold.isEmpty) || this.toClient.isGone;
    if (!isClientGone || stdin.writableEnded) return;
    stdin.end();
    this.#setting.onClientGone();
  }
}
