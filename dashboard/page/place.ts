// Back leads to the place that was left. The browser can't do that itself, since a view is drawn after it has tried.

/** Safari refuses a page that changes its history too often. */
const REST_MS = 300;
let returning: ResizeObserver | undefined;

export const isReturning = (): boolean => typeof history.state?.top === "number";

function stopReturning(): void {
  returning?.disconnect();
  returning = undefined;
}

export function rememberPlace(): void {
  if (!returning) history.replaceState({ top: scrollY }, "");
}

/** Tries again each time that the page grows, until it is long enough or the reader moves. */
export function returnToPlace(): void {
  stopReturning();
  if (!isReturning()) return;
  const { top } = history.state;
  returning = new ResizeObserver(() => {
    scrollTo(0, top);
    if (!document.querySelector("[aria-busy=true]") && Math.abs(scrollY - top) < 1) stopReturning();
  });
  returning.observe(document.body);
}

export function keepPlaces(): void {
  history.scrollRestoration = "manual";
  let timer: number | undefined;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = window.setTimeout(rememberPlace, REST_MS);
  });
  addEventListener("popstate", () => clearTimeout(timer));
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stopReturning, { passive: true });
}
