import { PROXY_LIMITS } from "./limits.ts";
import { type Message, textOf } from "./messages.ts";
import type { Reporter } from "./reporter.ts";

/** Puts the pages of a `tools/list` together. */
export class Listing {
  readonly #reporter: Reporter;
  #pages: Buffer[] = [];
  #bytes = 0;
  /** The cursor that continues `pages`. */
  #next: string | undefined;

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
  }

  /** Each page is also reported alone, or a server could hide a change in a list that never ends. */
  add(cursor: string | undefined, { result, content }: Message): void {
    if (content === "too-large") {
      this.#reporter.reportUnread();
      return;
    }
    if (!Array.isArray(result.tools)) return;
    if (cursor === undefined) this.#restart();
    const continues = cursor === this.#next && this.#bytes <= PROXY_LIMITS.listingBytes;
    if (continues) {
      this.#pages.push(content);
      this.#bytes += content.length;
      this.#next = textOf(result.nextCursor);
    }
    const isComplete = continues && this.#next === undefined;
    this.#reporter.reportListing(isComplete ? this.#pages : [content], isComplete);
    if (isComplete) this.#restart();
  }

  /** A client may take a list that answers no open request: a second answer, or one whose id has another type. */
  addUnasked({ result, content }: Message): void {
    if (Array.isArray(result.tools) && content !== "too-large") this.#reporter.reportListing([content], false);
  }

  #restart(): void {
    this.#pages = [];
    this.#bytes = 0;
    this.#next = undefined;
  }
}
