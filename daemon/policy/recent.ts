import { LIMITS } from "./limits.ts";

/** What was lately worked out from small texts. A call's ending repeats the texts of its start, and so does a retry. */
export class Recent<Value> {
  #known = new Map<string, { context: unknown[]; value: Value }>();

  /** `context` is all else that the value depends on. It is not kept where `isWorthKeeping` says no. */
  get(text: string, context: unknown[], workOut: () => Value, isWorthKeeping = (): boolean => true): Value {
    if (text.length > LIMITS.recentLength) return workOut();
    const known = this.#known.get(text);
    if (known?.context.every((part, index) => part === context[index])) return known.value;
    const value = workOut();
    // A map that is cleared keeps its values until the next full collection.
    if (this.#known.size >= LIMITS.recentTexts) this.#known = new Map();
    if (isWorthKeeping()) this.#known.set(text, { context, value });
    return value;
  }
}
