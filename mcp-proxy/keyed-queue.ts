import { createHash } from "node:crypto";
import { PROXY_LIMITS } from "./limits.ts";

const LONGEST_KEY = 256;

function shortened(key: string): string {
  return key.length <= LONGEST_KEY ? key : createHash("sha256").update(key).digest("base64");
}

/** What waits for a message with a certain key. Where a peer uses a key twice, the earlier one is served first. */
export class KeyedQueue<Item> {
  readonly #byKey = new Map<string, Item[]>();
  readonly #onOverflow: (oldest: Item) => void;
  #size = 0;

  constructor(onOverflow: (oldest: Item) => void) {
    this.#onOverflow = onOverflow;
  }

  get size(): number {
    return this.#size;
  }

  add(key: string, item: Item): void {
    const short = shortened(key);
    const items = this.#byKey.get(short);
    if (items) items.push(item);
    else this.#byKey.set(short, [item]);
    this.#size += 1;
    if (this.#size <= PROXY_LIMITS.openRequests) return;
    const [oldestKey = ""] = this.#byKey.keys();
    const oldest = this.take(oldestKey);
    if (oldest !== undefined) this.#onOverflow(oldest);
  }

  peek(key: string): Item | undefined {
    return this.#byKey.get(shortened(key))?.[0];
  }

  /** Takes the first under `key` that `matches`. */
  take(key: string, matches: (item: Item) => boolean = () => true): Item | undefined {
    const short = shortened(key);
    const items = this.#byKey.get(short) ?? [];
    const index = items.findIndex(matches);
    if (index < 0) return undefined;
    if (items.length === 1) this.#byKey.delete(short);
    this.#size -= 1;
    return items.splice(index, 1)[0];
  }

  takeAll(): Item[] {
    const all = [...this.#byKey.values()].flat();
    this.#byKey.clear();
    this.#size = 0;
    return all;
  }
}
