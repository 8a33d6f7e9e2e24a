import { keyFromPem } from "../../../receipt/public-key.ts";
import { counted, printable } from "../../../receipt/text.ts";
import { HEADINGS, type Verdict, verdictOn } from "./verdict.ts";
import type { Job, News } from "./worker.ts";

/** A PEM public key takes about a hundred bytes. */
const MAX_KEY_FILE_BYTES = 4096;

function part<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no #${id}.`);
}

const picker = part("evidence", HTMLInputElement);
const keyField = part("key", HTMLTextAreaElement);
const output = part("verdict", HTMLOutputElement);
let file: File | undefined;
let worker: Worker | undefined;

/** A verdict quotes the file, so every part of it is set as text. */
function element(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: printable(text) });
}

function show({ state, lines, notChecked = [] }: Verdict): void {
  const list = document.createElement("ul");
  list.append(...notChecked.map((item) => element("li", item)));
  output.dataset.state = state;
  output.replaceChildren(
    element("strong", HEADINGS[state]),
    element("small", file?.name ?? ""),
    ...lines.map((line) => element("p", line)),
    ...(notChecked.length > 0 ? [element("p", "Not checked:"), list] : []),
  );
}

function verdictIn(news: News): Verdict {
  if ("result" in news) return verdictOn(news.result);
  if ("done" in news) return { state: "working", lines: [`${counted(news.done, "receipt")} so far.`] };
  return { state: "unreadable", lines: [news.failure] };
}

function verify(): void {
  worker?.terminate();
  worker = undefined;
  if (!file) return;
  const key = keyFromPem(keyField.value);
  if (!key && keyField.value.trim() !== "") {
    show({ state: "unreadable", lines: ["The key is not an Ed25519 public key in PEM form."] });
    return;
  }
  show({ state: "working", lines: [] });
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const hear = (news: News): void => {
    if (worker === started) show(verdictIn(news));
  };
  started.addEventListener("message", ({ data }: MessageEvent<News>) => hear(data));
  started.addEventListener("error", () => hear({ failure: "The verifier could not be loaded. Reload the page." }));
  started.postMessage({ file, key } satisfies Job);
  worker = started;
}

/** The evidence and the key may come together, in either order. */
async function take(files: File[]): Promise<void> {
  const evidence: File[] = [];
  for (const candidate of files) {
    const text = candidate.size <= MAX_KEY_FILE_BYTES ? await candidate.text().catch(() => "") : "";
    if (text.trimStart().startsWith("-----BEGIN")) keyField.value = text;
    else evidence.push(candidate);
  }
  file = evidence.length > 1 ? undefined : (evidence[0] ?? file);
  verify();
  if (evidence.length > 1) show({ state: "unreadable", lines: ["Give one file at a time, and its key if you like."] });
}

keyField.addEventListener("input", verify);
picker.addEventListener("change", () => {
  void take([...(picker.files ?? [])]);
  // Otherwise choosing the same file again, after an edit, would leave the old verdict standing.
  picker.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0) return;
  event.preventDefault();
  void take(files);
});
