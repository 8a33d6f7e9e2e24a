import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Readable } from "node:stream";
import { poll } from "../common/poll.ts";
import type { ReportSource } from "../emitter-sdk/mcp-report.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { Conversation } from "./conversation.ts";
import { DaemonClient } from "./daemon-client.ts";
import { DelayedReader } from "./delayed-reader.ts";
import { HeldLines } from "./held-lines.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { NEWLINE } from "./lines.ts";
import type { ProxyOptions } from "./options.ts";
import { Output } from "./output.ts";
import { Reporter } from "./reporter.ts";
import { ToolLists } from "./tool-lists.ts";
import type { Watchdog } from "./watchdog.ts";

/** Whether the gate is enforcing. The proxy has to know before it forwards, and with the daemon down. */
export interface Enforcement {
  /** Cheap. False only if `isOn` would be. */
  mayBeOn: () => boolean;
  isOn: () => Promise<boolean>;
}

export interface RelaySettings {
  paths: Paths;
  options: ProxyOptions;
  source: ReportSource;
  enforcement: Enforcement;
  watchdog: Watchdog;
  onClientGone: () => void;
}

const ACKNOWLEDGEMENT_POLL_MS = 2;

function setFlowing(stream: Readable, flows: boolean): void {
  if (flows === stream.readableFlowing) return;
  if (flows) stream.resume();
  else stream.pause();
}

/** Moves the bytes between the client, which has this process's streams, and the server. */
export class Relay {
  readonly toClient: Output;
  readonly toServer: Output;
  readonly errors: Output;
  readonly #daemon: DaemonClient;
  readonly #reporter: Reporter;
  readonly #server: ChildProcessWithoutNullStreams;
  readonly #settings: RelaySettings;
  readonly #conversation: Conversation;
  readonly #reader: DelayedReader;
  readonly #held: HeldLines;
  #pendingCheck: NodeJS.Timeout | undefined;
  #isHolding = false;
  #isClientMidLine = false;
  #isDaemonBehind = false;
  #hasInputEnded = false;
  #hasServerExited = false;

  constructor(server: ChildProcessWithoutNullStreams, settings: RelaySettings) {
    const { paths, options, source, enforcement } = settings;
    const regulate = (): void => this.#regulate();
    this.#server = server;
    this.#settings = settings;
    this.toClient = new Output(process.stdout, regulate);
    this.toServer = new Output(server.stdin, regulate);
    this.errors = new Output(process.stderr, regulate);
    this.#daemon = new DaemonClient(paths, options.start, (isBehind) => {
      this.#isDaemonBehind = isBehind;
      regulate();
    });
    this.#reporter = new Reporter(this.#daemon, paths.gaps, source);
    const toolLists = new ToolLists(this.#reporter, this.#daemon, options.command);
    this.#conversation = new Conversation(this.#reporter, toolLists);
    this.#reader = new DelayedReader(this.#conversation, this.#reporter);
    this.#held = new HeldLines(this.#conversation, this.#reporter, {
      forward: (bytes) => this.toServer.write(bytes),
      answer: (line) => this.toClient.insert(line),
      needsReceipt: async () => options.requireReceipt || enforcement.isOn(),
      onChange: regulate,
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
    this.#reader.flush();
    return this.#conversation.hasOpenRequests;
  }

  /** The server is gone, and so are the calls that it had. In a hurry, a silent daemon is not waited for. */
  async finish(isInAHurry: () => boolean): Promise<void> {
    this.#reader.end("server");
    this.#conversation.close();
    const daemon = this.#daemon;
    await poll(() => daemon.isIdle || (isInAHurry() ? daemon.isSilent : daemon.isHung), ACKNOWLEDGEMENT_POLL_MS);
    this.#reporter.noteUnansweredAsGaps();
    this.#stopChecking(false);
    this.toClient.finish();
  }

  /** Comes before any bytes are forwarded, so that the watchdog errs towards a gap. */
  #markPending(): void {
    if (this.#pendingCheck) return;
    this.#settings.watchdog.setPending(true);
    this.#pendingCheck = setInterval(() => {
      const isRecorded = this.#reader.isEmpty && this.#held.isEmpty && this.#daemon.isIdle;
      // An open request keeps its ending pending, and only further bytes can change that.
      if (isRecorded) this.#stopChecking(this.#conversation.hasOpenRequests);
    }, PROXY_LIMITS.recordAfterMs).unref();
  }

  #stopChecking(isPending: boolean): void {
    clearInterval(this.#pendingCheck);
    this.#pendingCheck = undefined;
    this.#settings.watchdog.setPending(isPending);
  }

  #fromClient(chunk: Buffer): void {
    const { options, enforcement } = this.#settings;
    this.#markPending();
    const mustHold = options.requireReceipt || enforcement.mayBeOn();
    // A line that has begun in one way ends in that way.
    const lineEnd = this.#isClientMidLine && mustHold !== this.#isHolding ? chunk.indexOf(NEWLINE) + 1 : 0;
    if (lineEnd > 0) this.#takeFromClient(chunk.subarray(0, lineEnd));
    if (!this.#isClientMidLine) this.#isHolding = mustHold || !this.#held.isEmpty;
    if (lineEnd < chunk.length) this.#takeFromClient(lineEnd > 0 ? chunk.subarray(lineEnd) : chunk);
  }

  #takeFromClient(chunk: Buffer): void {
    if (this.#isHolding) {
      this.#reader.flush();
      this.#held.push(chunk);
    } else {
      this.toServer.write(chunk);
      this.#reader.push("client", chunk);
    }
    this.#isClientMidLine = chunk[chunk.length - 1] !== NEWLINE;
  }

  #fromServer(chunk: Buffer): void {
    this.#markPending();
    this.toClient.write(chunk);
    this.#reader.push("server", chunk);
    // The next call, perhaps to another server, is judged by what this result says.
    if (this.#isHolding) this.#reader.flush();
  }

  #endInput(): void {
    if (this.#hasInputEnded) return;
    this.#reader.end("client");
    this.#held.end();
    this.#hasInputEnded = true;
    this.#regulate();
  }

  /** Reads no faster than the other side and the daemon take it. */
  #regulate(): void {
    const { stdin, stdout, stderr } = this.#server;
    const isHoldFull = this.#held.isFull || this.toClient.unwrittenBytes > PROXY_LIMITS.heldBytes;
    setFlowing(process.stdin, !(this.#hasServerExited || this.#isDaemonBehind || this.toServer.isFull || isHoldFull));
    // What a server that has exited left in its pipes is bounded, and must be read before they are given up.
    setFlowing(stdout, this.#hasServerExited || (!this.#isDaemonBehind && !this.toClient.isFull));
    setFlowing(stderr, this.#hasServerExited || !this.errors.isFull);

    const isClientGone = (this.#hasInputEnded && this.#held.isEmpty) || this.toClient.isGone;
    if (!isClientGone || stdin.writableEnded) return;
    stdin.end();
    this.#settings.onClientGone();
  }
}
