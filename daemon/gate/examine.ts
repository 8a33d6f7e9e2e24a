// The gate's share of preparing an event. It sees the event before redaction, and may run in a worker.

import { logFault } from "../../common/log.ts";
import type { Event } from "../../hosts/model.ts";
import { canonical } from "../../receipt/canonical.ts";
import { isObject } from "../../receipt/json.ts";
import type { EgressClass } from "../../receipt/types.ts";
import type { Surroundings } from "../policy/conduct.ts";
import { egressOf, type Inspection, inspect, marksOfFiles, marksOfProse, resultText } from "../policy/inspect.ts";
import { LIMITS } from "../policy/limits.ts";
import type { Note } from "../policy/memory.ts";
import { textOf, traceCall } from "../policy/tools.ts";
import { isMcpCall } from "../prepare/action-type.ts";
import type { Settings } from "../prepare/settings.ts";
import { branchOf } from "./repository.ts";
import { surroundingsOf } from "./surroundings.ts";

/** What the gate needs of an event once its session is at hand. The gate takes it off the event: it is never stored. */
export interface Examination {
  isEnforced: boolean;
  /** Of a start, unless inspecting it failed, and of an ending that wrote files. */
  inspection?: Inspection;
  /** Of the exact arguments, wherever they might be stopped. */
  call?: string;
  note?: Note;
  /** The result of reading a file, which is untrusted if the session turns out to have downloaded that file. */
  read?: { files: string[]; unredacted: string };
}

export interface Examined {
  examination: Examination;
  egress?: EgressClass[];
  hosts?: string[];
  /** The branch that a push with no refspec was taken to go to. */
  branch?: string;
}

/** Where the host puts a result that is too large to hand to the model. */
const SAVED_RESULT = /\/tool-results\/(?:mcp|webfetch)/i;
const readsMcpResource = (tool: string): boolean => /^(?:ReadMcpResource|ListMcpResources)/.test(tool);

export function noteOfResult(text: string, { mark }: Surroundings): Note {
  const { marks, isPartial } = marksOfProse(text, mark);
  return { seen: marks || undefined, partial: isPartial || undefined };
}

/** The model words `description` anew each time, and it changes nothing about what runs. */
function callOf(event: Event, settings: Settings): string {
  const { tool = "", input = null, cwd = "" } = event;
  const isMcp = isMcpCall(event);
  const given = !isMcp && isObject(input) ? { ...input, description: undefined } : input;
  return settings.fingerprint(canonical(["call", tool, isMcp ? "" : cwd, given]));
}

/** A secret that a variable carried into a host's name is no longer beside what showed it to be one. */
function redactedHosts(hosts: string[], redactedInput: string, { redactor }: Settings): string[] {
  const known = redactedInput.toLowerCase();
  const masked = hosts.map((host) => host.replace(/[^.]+/g, (label) => (known.includes(label) ? label : "*")));
  return [...new Set(masked.map((host) => redactor.text(host)))];
}

function examineCall(
  event: Event,
  redactedInput: string,
  settings: Settings,
  around: Surroundings,
  examined: Examined,
): void {
  const { role, tool = "", input, output, error, channel } = event;
  const { examination } = examined;
  const isMcp = isMcpCall(event);
  // HEAD tells where a push went only while nothing has moved it since.
  const knowsBranch = channel !== "transcript" && (role === "start" || !/checkout|switch/.test(redactedInput));
  const notedBranchOf = (folder: string): string | undefined => {
    const branch = knowsBranch ? branchOf(folder) : undefined;
    examined.branch ??= branch && settings.redactor.text(branch);
    return branch;
  };
  const traced = traceCall(tool, input ?? {}, isMcp, around, notedBranchOf);
  const { trace } = traced;
  const { egress, hosts } = egressOf(trace);
  if (egress.length > 0) examined.egress = egress;
  if (hosts.length > 0) examined.hosts = redactedHosts(hosts, redactedInput, settings);

  if (role === "start") {
    const inspection = inspect(tool, traced, around);
    const { concerns, runs, sends } = inspection;
    if (isMcp || concerns.length + runs.length + sends.length > 0) examination.call = callOf(event, settings);
    examination.inspection = inspection;
    return;
  }
  if (event.facts?.cause === "denied" || event.facts?.cause === "invalid") return;
  const result = (limit: number): string =>
    `${resultText(tool, output, limit)}${error ? `\n${textOf(error, limit)}` : ""}`;
  const isUntrusted =
    isMcp || readsMcpResource(tool) || trace.isUntrusted || [...trace.read].some((path) => SAVED_RESULT.test(path));
  if (isUntrusted) examination.note = noteOfResult(result(LIMITS.resultLength), around);
  else if (trace.read.size > 0) {
    examination.read = { files: marksOfFiles(trace.read, around), unredacted: result(LIMITS.contentLength) };
  }
  if (trace.written.size > 0) examination.inspection = inspect(tool, traced, around);
}

/** Never throws: a call that could not be inspected still gets its receipt, and the verdict `ask`. */
export function examine(event: Event, redactedInput: string | undefined, settings: Settings): Examined | undefined {
  const { role, tool, prompt } = event;
  if (event.channel === "daemon" || (role !== "prompt" && role !== "start" && tool === undefined)) return undefined;
  const examined: Examined = { examination: { isEnforced: settings.config.policy.mode === "enforce" } };
  try {
    const around = surroundingsOf(settings, event.cwd);
    examined.examination.isEnforced = around.project.mode === "enforce";
    if (role !== "prompt") examineCall(event, redactedInput ?? "", settings, around, examined);
    else
      examined.examination.note = {
        typed: marksOfProse(textOf(prompt, LIMITS.contentLength), around.mark).marks || undefined,
      };
  } catch (error) {
    logFault("Inspecting a call", error);
  }
  return examined;
}
