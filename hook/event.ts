import { randomUUID } from "node:crypto";
import { fstatSync } from "node:fs";
import { OPEN_OBJECT } from "../emitter-sdk/json-scanner.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import { type AgentHook, type EventNames, TRANSCRIPT_LINE } from "../hosts/agent-hook.ts";
import { AGENTS, DEFAULT_AGENT } from "../hosts/agents.ts";
import { PayloadReader } from "./payload.ts";
import { lastLineWith, onceWritten } from "./transcript.ts";

/** The members that say whose event it is usually end within so many bytes. */
const HEAD_BYTES = 1024;

/** The compiled runtime would wait for ever on a descriptor that is closed. */
function hasStdin(): boolean {
  try {
    fstatSync(0);
    return true;
  } catch {
    return false;
  }
}

/** The event on stdin. */
export class HookEvent {
  readonly id: string = randomUUID();
  readonly beganAt: number = Date.now();
  bytes = 0;
  /** Its payload, unless that is past the limit. */
  chunks: Buffer[] = [];

  private readonly agent: AgentHook;
  private readonly reader: PayloadReader;
  private scannedChunks = 0;

  constructor(agent: AgentHook) {
    this.agent = agent;
    this.reader = new PayloadReader(agent.nestedMembers);
  }

  /** As a stream, since stdin may be a non-blocking socket, on which a plain read fails. */
  read(): Promise<void> {
    return new Promise<void>((resolve) => {
      if (!hasStdin()) return resolve();
      process.stdin.on("data", (chunk: Buffer) => this.add(chunk));
      process.stdin.on("end", () => resolve());
      process.stdin.on("error", () => resolve());
    });
  }

  names(): EventNames {
    this.scan();
    return this.agent.namesIn(this.reader.strings);
  }

  isMidSession(): boolean {
    const isMidSession = this.agent.isMidSession;
    this.scan();
    return isMidSession !== undefined && isMidSession(this.reader.strings);
  }

  /** Other agents also run the default agent's hooks. The payload tells, where an inherited variable would lie. */
  isAnotherAgents(): boolean {
    if (this.agent !== DEFAULT_AGENT) return false;
    const head = new PayloadReader([]);
    head.push((this.chunks[0] ?? Buffer.alloc(0)).subarray(0, HEAD_BYTES));
    const names = this.agent.namesIn(head.strings);
    const isHeadEnough = names.event !== "" && names.transcript !== "";
    if (!isHeadEnough) this.scan();
    return AGENTS.some((agent) => agent.isSenderOf(isHeadEnough ? head.strings : this.reader.strings));
  }

  /** Adds the line of the transcript that the agent's adapter needs, if there is one. `name` is the event's, or "". */
  async addTranscriptLine(name: string): Promise<void> {
    const lineToAdd = this.agent.lineToAdd;
    const first = this.chunks[0];
    if (lineToAdd === undefined || first === undefined || first[0] !== OPEN_OBJECT) return;
    const names = this.names();
    const event = name === "" ? names.event : name;
    const line = await onceWritten(() =>
      lineToAdd(event, this.reader.strings, (text) => lastLineWith(names.transcript, text)),
    );
    const member = Buffer.from(`{"${TRANSCRIPT_LINE}":${JSON.stringify(line)},`);
    if (line === "" || this.bytes + member.length > LIMITS.eventBytes) return;
    this.chunks = [member, first.subarray(1), ...this.chunks.slice(1)];
    this.bytes += member.length - 1;
    this.scannedChunks = this.chunks.length;
  }

  private add(chunk: Buffer): void {
    this.bytes += chunk.length;
    this.chunks.push(chunk);
    if (this.bytes <= LIMITS.eventBytes) return;
    this.scan();
    this.chunks = [];
    this.scannedChunks = 0;
  }

  private scan(): void {
    for (const chunk of this.chunks.slice(this.scannedChunks)) this.reader.push(chunk);
    this.scannedChunks = this.chunks.length;
  }
}
