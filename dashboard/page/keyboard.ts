const ROW_STEPS = new Map(Object.entries({ j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 }));

/** `/` goes to the search, and `j` and `k` from row to row. So do the arrows, once a row has the focus. */
export function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof Element && target.closest("input, select, dialog")) return;
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const at = rows.findIndex((row) => row === target);
  const step = at >= 0 || !key.startsWith("Arrow") ? ROW_STEPS.get(key) : undefined;
  const goal =
    key === "/" ? document.querySelector<HTMLElement>("input[type=search]") : step && rows[Math.max(at + step, 0)];
  if (!goal) return;
  event.preventDefault();
  goal.focus();
}
