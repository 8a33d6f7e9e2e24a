import { createHash } from "node:crypto";
import { EmitError } from "../emitter-sdk/errors.ts";
import type { DaemonClient } from "./daemon-client.ts";
import { PROXY_LIMITS } from "./limits.ts";
import type { Message } from "./messages.ts";
import { payloadOf, type Reporter } from "./reporter.ts";

const [OPEN_ARRAY, COMMA, CLOSE_ARRAY] = [Buffer.from("["), Buffer.from(","), Buffer.from("]")];

/** An empty string is a cursor like any other. */
const cursorOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Puts the pages of a `tools/list` together, and sends them to the daemon. */
export class ToolLists {
  readonly #reporter: Reporter;
  readonly #daemon: DaemonClient;
  readonly #command: string;
  /** The pages so far, the cursor that continues them, and whether the client has asked with that. */
  #list: { pages: Buffer[]; bytes: number; next?: string; isFollowed?: boolean } | undefined;
  #unsent: Buffer[] = [];
  #resendTimer: NodeJS.Timeout | undefined;

  constructor(reporter: Reporter, daemon: DaemonClient, command: string[]) {
    this.#reporter = reporter;
    this.#daemon = daemon;
    this.#command = createHash("sha256").update(JSON.stringify(command)).digest("hex");
  }

  /** The client has asked for a page. Returns what takes the response. */
  expectPage(asked: unknown): (response: Message) => void {
    const cursor = cursorOf(asked);
    if (cursor === undefined) this.flush();
    else if (cursor === this.#list?.next) this.#list.isFollowed = true;
    return (response) => this.#addPage(cursor, response);
  }

  /** A client may take a list that answers no open request: a second answer, or one whose id has another type. */
  addUnasked({ result, content }: Message): void {
    if (Array.isArray(result.tools) && content !== "too-large") this.#report([content], false);
  }

  /**
   * The client has moved on, so the daemon must have all that it was shown. Before revision 2026-07-28 many clients
   * stop at an empty cursor, and a server that ends its list with one would otherwise never be pinned.
   */
  flush(): void {
    if (this.#list?.next === "" && !this.#list.isFollowed) {
      this.#report(this.#list.pages, true);
      this.#list = undefined;
    }
    this.#resend();
  }

  /** Each page is also reported alone, or a server could hide a change in a list that never ends. */
  #addPage(cursor: string | undefined, { result, content }: Message): void {
    if (content === "too-large") return this.#reporter.noteUnreadable(content);
    if (!Array.isArray(result.tools)) return;
    // To a server, an empty cursor that continues nothing means the first page.
    if (cursor === undefined || (cursor === "" && this.#list?.next !== "")) this.#list = { pages: [], bytes: 0 };
    else if (cursor !== this.#list?.next || this.#list.bytes > PROXY_LIMITS.toolListBytes) {
      return this.#report([content], false);
    }
    const { pages, bytes } = this.#list;
    const next = cursorOf(result.nextCursor);
    pages.push(content);
    this.#list = next === undefined ? undefined : { pages, bytes: bytes + content.length, next };
    this.#report(next === undefined ? pages : [content], next === undefined);
  }

  #report(pages: Buffer[], isComplete: boolean): void {
    const head = { ...this.#reporter.source, command: this.#command, isComplete };
    const listed = pages.flatMap((page) => [COMMA, page]).slice(1);
    this.#unsent.push(payloadOf(head, "pages", [OPEN_ARRAY, ...listed, CLOSE_ARRAY]));
    this.#resend();
  }

  /** A client lists tools once, often while the daemon is still starting. So a list waits for it, ahead of any call. */
  #resend(): void {
    for (const payload of this.#unsent.splice(0)) {
      this.#daemon.request("mcp-tools", payload).catch((error) => {
        if (error instanceof EmitError && error.code === "invalid") return this.#reporter.noteUnreadable(error);
        this.#unsent = [...this.#unsent, payload].slice(-PROXY_LIMITS.unsentToolLists);
        clearTimeout(this.#resendTimer);
        this.#resendTimer = setTimeout(() => this.#resend(), PROXY_LIMITS.resendMs).unref();
      });
    }
  }
}
