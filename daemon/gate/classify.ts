// Works out what a call would do and where its data goes. It sees the event before redaction, and may run in a worker.

import { logFault } from "../../common/log.ts";
import type { Event } from "../../hosts/model.ts";
import type { Payload } from "../../hosts/sources.ts";
import { canonical } from "../../receipt/canonical.ts";
import { isObject } from "../../receipt/json.ts";
import type { Classification } from "../policy/classification.ts";
import { egressOf, inspect, marksOfFiles, marksOfProse, resultText } from "../policy/inspect.ts";
import { LIMITS } from "../policy/limits.ts";
import type { Note } from "../policy/memory.ts";
import { TooSlow } from "../policy/shell/budget.ts";
import type { Repository, Surroundings } from "../policy/surroundings.ts";
import { textOf, traceCall } from "../policy/tools.ts";
import type { Trace } from "../policy/trace.ts";
import type { Job, Prepared } from "../prepare/job.ts";
import type { Redacted } from "../prepare/redact.ts";
import type { Settings } from "../prepare/settings.ts";
import { surroundingsOf } from "./surroundings.ts";

/** Where a host puts a result that is too large to hand to the model. */
const SAVED_RESULT = /\/tool-results\/(?:mcp|webfetch)/i;

export function noteOfResult(text: string, { mark }: Pick<Surroundings, "mark">): Note {
  const { marks, isPartial } = marksOfProse(text, mark);
  return { seen: marks || undefined, partial: isPartial || undefined };
}

const isMcp = ({ actions }: Event): boolean => actions?.[0]?.kind === "mcp";

/** The model words `description` anew each time, and it changes nothing about what runs. */
function fingerprintOfCall(event: Event, settings: Settings): string {
  const { tool = "", input = null, cwd = "" } = event;
  const given = !isMcp(event) && isObject(input) ? { ...input, description: undefined } : input;
  return settings.fingerprint(canonical(["call", tool, isMcp(event) ? "" : cwd, given]));
}

/** A secret that a variable carried into a host's name is no longer beside what showed it to be one. */
function redactedHosts(hosts: string[], redactedInput: string, { redactor }: Settings): string[] {
  const known = redactedInput.toLowerCase();
  const masked = hosts.map((host) => host.replace(/[^.]+/g, (label) => (known.includes(label) ? label : "*")));
  return [...new Set(masked.map((host) => redactor.text(host)))];
}

/** What the session has to remember of a call's result. */
function classifyResult(event: Event, trace: Trace, classification: Classification): void {
  const { actions = [], output, error } = event;
  const result = (limit: number): string =>
    `${resultText(actions, output, limit)}${error ? `\n${textOf(error, limit)}` : ""}`;
  if (isMcp(event) || trace.isUntrusted || [...trace.read].some((path) => SAVED_RESULT.test(path))) {
    const text = result(LIMITS.resultLength);
    trace.budget.expectProse(text.length);
    classification.note = noteOfResult(text, trace.surroundings);
  } else if (trace.read.size > 0) {
    const files = marksOfFiles(trace.read, trace.surroundings);
    classification.read = { files, unredacted: result(LIMITS.contentLength) };
  }
}

function classifyCall(
  event: Event,
  { prepared, inputText = "" }: Redacted,
  settings: Settings,
  around: Surroundings,
  classification: Classification,
): void {
  const { role, tool = "", channel } = event;
  const { facts, details } = prepared;
  // HEAD tells where a push went only while nothing has moved it since.
  const knowsBranch = channel !== "transcript" && (role === "start" || !/checkout|switch/.test(inputText));
  const traced = traceCall(event, around, (folder) => {
    const branch = knowsBranch ? around.repositoryOf(folder).branch : undefined;
    if (branch && details) details.context ??= { branch: settings.redactor.text(branch) };
    return branch;
  });
  const { trace } = traced;
  const { egress, hosts } = egressOf(trace);
  if (egress.length > 0) facts.egress = egress;
  if (hosts.length > 0 && details) details.hosts = redactedHosts(hosts, inputText, settings);

  if (role === "start") {
    const inspection = inspect(tool, traced, around);
    const { concerns, runs, sends } = inspection;
    const mayBeStopped = isMcp(event) || concerns.length + runs.length + sends.length > 0;
    if (mayBeStopped) classification.call = fingerprintOfCall(event, settings);
    classification.inspection = inspection;
  } else if (facts.cause !== "denied" && facts.cause !== "invalid") {
    classifyResult(event, trace, classification);
    if (trace.written.size > 0) classification.inspection = inspect(tool, traced, around);
  }
}

/** Throws only `TooSlow`: a call that could not be classified still gets its receipt, and the verdict `ask`. */
export function classify(
  event: Event,
  redacted: Redacted,
  settings: Settings,
  job: Omit<Job, keyof Payload>,
): Prepared {
  const { role, tool, prompt } = event;
  const { prepared } = redacted;
  if (event.channel === "daemon" || (role !== "prompt" && tool === undefined)) return prepared;
  const classification: Classification = { isEnforced: settings.config.policy.mode === "enforce" };
  prepared.classification = classification;
  const repositoryOf = (folder: string): Repository => {
    const unknown = (prepared.unknownFolders ??= job.repositories ? undefined : []);
    if (unknown && unknown.length < LIMITS.folders && folder.length <= LIMITS.pathLength) unknown.push(folder);
    return job.repositories?.[folder] ?? {};
  };
  try {
    const around = { ...surroundingsOf(settings, event.cwd), repositoryOf, deadline: job.deadline };
    classification.isEnforced = around.project.mode === "enforce";
    if (role !== "prompt") classifyCall(event, redacted, settings, around, classification);
    else
      classification.note = {
        typed: marksOfProse(textOf(prompt, LIMITS.contentLength), around.mark).marks || undefined,
      };
  } catch (error) {
    if (error instanceof TooSlow) throw error;
    logFault("Classifying a call", error);
  }
  return prepared;
}
