import { keyFromPem, whyNoKey } from "../../../receipt/public-key.ts";
import { counted, printable } from "../../../receipt/text.ts";
import { parseWitnessKey } from "../../../receipt/witnesses.ts";
import { hideSessions, showSessions } from "./sessions.tsx";
import { HEADINGS, type Verdict, verdictOn } from "./verdict.ts";
import type { Job, WorkerMessage } from "./worker.ts";

/** A PEM public key takes about a hundred bytes, and may have a comment around it. */
const MAX_KEY_FILE_BYTES = 64 * 1024;

function part<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no #${id}.`);
}

const picker = part("evidence", HTMLInputElement);
const keyField = part("key", HTMLTextAreaElement);
const witnessField = part("witnesses", HTMLTextAreaElement);
const output = part("verdict", HTMLOutputElement);
const sessions = part("sessions", HTMLDivElement).attachShadow({ mode: "open" });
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
  if (state !== "working") output.scrollIntoView({ block: "nearest" });
}

function verdictIn(message: Exclude<WorkerMessage, { shown: unknown }>): Verdict {
  if ("result" in message) return verdictOn(message.result);
  if ("done" in message) return { state: "working", lines: [`${counted(message.done, "receipt")} so far.`] };
  return { state: "unreadable", lines: [message.failure] };
}

function refuse(reason: string): void {
  show({ state: "unreadable", lines: [reason] });
}

function verify(): void {
  worker?.terminate();
  worker = undefined;
  hideSessions(sessions);
  const key = keyFromPem(keyField.value);
  if (!key && keyField.value.trim() !== "") {
    // Evidence in the key's place is meant to follow the earlier file, which must not be verified in its stead.
    if (keyField.value.includes('"credentialSubject"')) file = undefined;
    return refuse(`The text in the key's box ${whyNoKey(keyField.value)}`);
  }
  const lines = witnessField.value.split(/\s+/).filter((line) => line !== "");
  const witnesses = lines.flatMap((line) => parseWitnessKey(line) ?? []);
  if (witnesses.length < lines.length)
    return refuse("A witness's key has the form NAME+ID+KEY, and one of these does not.");
  if (!file) {
    const next = "Choose a bundle or an export.";
    return show({ state: "waiting", lines: [key ? `A key alone is not evidence. ${next}` : next] });
  }
  show({ state: "working", lines: [] });
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const receive = (message: WorkerMessage): void => {
    if (worker !== started || "shown" in message) return;
    show(verdictIn(message));
    if ("result" in message && message.result.valid) showSessions(sessions, started);
  };
  started.addEventListener("message", ({ data }: MessageEvent<WorkerMessage>) => receive(data));
  started.addEventListener("error", () => receive({ failure: "The verifier could not be loaded. Reload the page." }));
  started.postMessage({ file, key, witnesses: witnesses.length > 0 ? witnesses : undefined } satisfies Job);
  worker = started;
}

/** The text of a file that is meant as a key, whether or not it is a sound one. */
async function keyTextOf(candidate: File): Promise<string | undefined> {
  const text = candidate.size <= MAX_KEY_FILE_BYTES ? await candidate.text().catch(() => "") : "";
  return text.includes("-----BEGIN") && !text.includes('"credentialSubject"') ? text : undefined;
}

/** The evidence and the key may come together, in either order. */
async function take(files: File[]): Promise<void> {
  const texts = await Promise.all(files.map(keyTextOf));
  const keys = texts.filter((text) => text !== undefined);
  const evidence = files.filter((_, at) => texts[at] === undefined);
  if (keys.length > 1 || evidence.length > 1) {
    file = undefined;
    verify();
    return refuse("Give one file at a time, and its key if you like.");
  }
  keyField.value = keys[0] ?? keyField.value;
  // A key alone is for the earlier file only while that still needs one. Otherwise its verdict would seem to be the key's.
  file = evidence[0] ?? (output.dataset.state === "valid" ? undefined : file);
  verify();
}

for (const field of [keyField, witnessField]) field.addEventListener("input", verify);
picker.addEventListener("change", () => {
  const files = [...(picker.files ?? [])];
  if (files.length > 0) void take(files);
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
