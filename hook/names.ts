import { LIMITS } from "../emitter-sdk/limits.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const COMMA = 0x2c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** An event's own fields, and those of each member of its `tool_calls`. */
const EVENT_DEPTH = 1;
const CALL_DEPTH = 3;
const KEPT_STRING_BYTES = 64 * 1024;

function decodeName(raw: string): string {
  try {
    const name: string = JSON.parse(`"${raw}"`);
    return name.slice(0, LIMITS.nameLength);
  } catch {
    return "";
  }
}

/**
 * Picks out of an event the names that a gap note and `reconcile` need. It scans rather than parses, since the
 * events that fail include those that are cut short, too deep, or too large to hold.
 */
export class NameScanner {
  session = "";
  event = "";
  tool = "";
  transcript = "";
  readonly calls: string[] = [];

  private readonly text = Buffer.alloc(KEPT_STRING_BYTES);
  private length = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private isValue = false;
  private eventKey = "";
  private callKey = "";

  push(chunk: Buffer): void {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] ?? 0;
      if (this.inString) this.onStringByte(byte);
      else this.onSyntaxByte(byte);
    }
  }

  private onSyntaxByte(byte: number): void {
    if (byte === QUOTE) {
      this.inString = true;
      this.length = 0;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      this.depth++;
      this.isValue = false;
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.depth--;
    else if (byte === COLON || byte === COMMA) this.isValue = byte === COLON;
  }

  private onStringByte(byte: number): void {
    if (byte === QUOTE && !this.escaped) {
      this.inString = false;
      if (this.depth === EVENT_DEPTH) this.onEventString(this.text.toString("utf8", 0, this.length));
      else if (this.depth === CALL_DEPTH && this.eventKey === "tool_calls") {
        this.onCallString(this.text.toString("utf8", 0, this.length));
      }
      return;
    }
    this.escaped = byte === BACKSLASH && !this.escaped;
    if (this.length < KEPT_STRING_BYTES) this.text[this.length++] = byte;
  }

  private onEventString(raw: string): void {
    if (!this.isValue) this.eventKey = raw;
    else if (this.eventKey === "session_id") this.session = decodeName(raw);
    else if (this.eventKey === "hook_event_name") this.event = decodeName(raw);
    else if (this.eventKey === "tool_name") this.tool = decodeName(raw);
    else if (this.eventKey === "transcript_path") this.transcript = decodeName(raw);
    else if (this.eventKey === "tool_use_id") this.addCall(raw);
    else if (this.eventKey === "prompt" && raw.startsWith("<task-notification>")) this.onNotification(raw);
  }

  private onCallString(raw: string): void {
    if (!this.isValue) this.callKey = raw;
    else if (this.callKey === "tool_use_id") this.addCall(raw);
  }

  /** Only the first id of each notification is the host's: what follows it quotes the task's output. */
  private onNotification(raw: string): void {
    for (const notification of raw.split("<task-notification>")) {
      const tail = notification.split("<tool-use-id>")[1] ?? "";
      const end = tail.indexOf("<");
      if (end > 0) this.addCall(tail.slice(0, end));
    }
  }

  private addCall(raw: string): void {
    const call = decodeName(raw);
    if (call !== "") this.calls.push(call);
  }
}
