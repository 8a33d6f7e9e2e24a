// How far a call's result is to be trusted, and so what its session remembers of it.
import { anyAgent } from "../../../hosts/known-agents.ts";
import type { Event } from "../../../hosts/model.ts";
import { isObject } from "../../../receipt/json.ts";
import type { Classification } from "../classification.ts";
import { DEPENDENCY, startupNounOf } from "../known-files.ts";
import { LIMITS } from "../limits.ts";
import { isPassive } from "../programs/index.ts";
import { noteOfLocalText, noteOfRemoteText } from "../taint/results.ts";
import { textOf } from "../text.ts";
import { originsOf } from "./files.ts";
import type { Flow } from "./flow.ts";

const SAVED_RESULT = anyAgent("savedResults");

/** A web tool's result repeats what was asked for, which the page did not say. */
function textOfResult({ actions = [], output, error }: Event, limit: number): string {
  const isWeb = actions.some(({ kind }) => kind === "fetch" || kind === "search");
  const text = textOf(isWeb && isObject(output) ? { ...output, url: undefined, query: undefined } : output, limit);
  return error ? `${text}\n${error.slice(0, limit)}` : text;
}

export function classifyResult(event: Event, flow: Flow): Pick<Classification, "note" | "shownFiles"> {
  const { fingerprint, cwd } = flow.workspace.surroundings;
  const files = [...flow.files.read].slice(0, LIMITS.sources);
  if (flow.isRemote || files.some((path) => SAVED_RESULT.test(path))) {
    const text = textOfResult(event, LIMITS.resultLength);
    flow.budget.expectText(text.length, LIMITS.quickResultLength);
    return { note: noteOfRemoteText(text, fingerprint) };
  }
  // The result of an edit repeats the edit.
  if (flow.steps.every(({ kind }) => kind === "write")) return { note: {} };

  const runsProgram = flow.steps.some(({ kind, invocation }) => kind === "shell" && !isPassive(invocation.program));
  const origin = runsProgram || files.some((path) => DEPENDENCY.test(path)) ? "printed" : "read";
  const isInstructions = origin === "read" && files.some((path) => startupNounOf(path) === "@instructions");
  const note = noteOfLocalText(textOfResult(event, LIMITS.localLength), origin, isInstructions, fingerprint);
  const keysOf = (path: string): string[] => originsOf(path, cwd).map((place) => fingerprint(`f ${place}`));
  return { note, shownFiles: note[origin] ? files.map(keysOf) : undefined };
}
