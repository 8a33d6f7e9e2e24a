// Asks the server, and asks again when the store has grown. Layout effects, since the others wait for a frame.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Answers } from "../api.ts";
import { DASHBOARD_LIMITS } from "../limits.ts";
import type { Loaded } from "./parts/basics.tsx";
import { type Changes, queryString } from "./route.ts";

const news = new EventTarget();
let knownReceipts: number | undefined;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

function next(target: EventTarget, type: string, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true, signal }));
}

async function ask<Answer>(url: string, signal?: AbortSignal): Promise<Loaded<Answer>> {
  try {
    const response = await fetch(`api/${url}`, { signal });
    return response.ok
      ? { answer: await response.json(), isLoading: false }
      : { error: await response.text(), isLoading: false };
  } catch {
    return { error: "The dashboard has stopped. Run `receipts ui` again, and open its new address.", isLoading: false };
  }
}

export function checkChainAgain(): void {
  void ask("state?check=1");
}

/** For the page's root. Polls while the page is visible, and keeps the last state beside an error. */
export function useStoreState(): Loaded<Answers["state"]> {
  const [state, setState] = useState<Loaded<Answers["state"]>>({ isLoading: true });
  useLayoutEffect(() => {
    void (async () => {
      for (;;) {
        const loaded = await ask<Answers["state"]>("state");
        const { receipts = knownReceipts } = loaded.answer ?? {};
        if (receipts !== knownReceipts) news.dispatchEvent(new Event("receipts"));
        knownReceipts = receipts;
        setState(({ answer }) => ({ answer, ...loaded }));
        await pause(DASHBOARD_LIMITS.pollMs);
        if (document.hidden) await next(document, "visibilitychange");
      }
    })();
  }, []);
  return state;
}

export function useAnswer<Name extends keyof Answers>(name: Name, query: Changes = {}): Loaded<Answers[Name]> {
  const url = name + queryString(query);
  const [loaded, setLoaded] = useState<Loaded<Answers[Name]> & { url?: string }>({ isLoading: true });
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    void (async () => {
      while (!signal.aborted) {
        const [start, growth] = [performance.now(), next(news, "receipts", signal)];
        const fresh = await ask<Answers[Name]>(url, signal);
        if (signal.aborted) return;
        setLoaded({ ...fresh, url });
        await Promise.all([growth, pause((performance.now() - start) * DASHBOARD_LIMITS.refreshRest)]);
      }
    })();
    return () => controller.abort();
  }, [url]);
  return { ...loaded, isLoading: loaded.url !== url };
}
