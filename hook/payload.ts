import { COLON, COMMA, JsonScanner, OPEN_ARRAY, OPEN_OBJECT } from "../emitter-sdk/json-scanner.ts";
import type { PayloadStrings } from "../hosts/agent-hook.ts";

/** No agent has a name deeper in its payload, or so many members at the top. */
const DEEPEST = 4;
const MOST_MEMBERS = 128;
const KEPT_STRING_BYTES = 64 * 1024;

/** A string that was cut in the middle of an escape stays as it is written. */
function decode(written: string): string {
  if (!written.includes("\\")) return written;
  try {
    const text: string = JSON.parse(`"${written}"`);
    return text;
  } catch {
    return written;
  }
}

/** Picks the strings that name an event out of its payload, which may be broken or past the limits. */
export class PayloadReader {
  readonly strings: PayloadStrings = new Map<string, string[]>();

  private readonly nestedMembers: string[];
  private readonly scanner = new JsonScanner(KEPT_STRING_BYTES);
  /** By depth: the current key, which in an array is empty. */
  private readonly keys: string[] = ["", "", "", "", ""];
  private isValue = false;

  constructor(nestedMembers: string[]) {
    this.nestedMembers = nestedMembers;
  }

  push(chunk: Buffer): void {
    this.scanner.push(chunk, {
      onSyntax: (byte, depth) => this.onSyntax(byte, depth),
      onString: (_, depth) => this.onString(depth),
    });
  }

  private onSyntax(byte: number, depth: number): void {
    const opens = byte === OPEN_OBJECT || byte === OPEN_ARRAY;
    if (opens && depth >= 0 && depth <= DEEPEST) this.keys[depth] = "";
    if (opens || byte === COLON || byte === COMMA) this.isValue = byte === COLON;
  }

  private onString(depth: number): void {
    if (depth < 1 || depth > DEEPEST) return;
    if (!this.isValue) {
      this.keys[depth] = this.text();
      return;
    }
    const member = this.keys
      .slice(1, depth + 1)
      .filter((key) => key !== "")
      .join(".");
    const known = this.strings.get(member);
    if (depth > 1 && !this.nestedMembers.includes(member)) return;
    if (known === undefined && this.strings.size < MOST_MEMBERS) this.strings.set(member, [this.text()]);
    else if (known !== undefined && depth > 1) known.push(this.text());
  }

  private text(): string {
    return decode(this.scanner.content().toString());
  }
}
