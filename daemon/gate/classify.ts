// Works out what a call would do and where its data goes. It sees the event before redaction, and may run in a worker.

import { logFault } from "../../common/log.ts";
import type { Event } from "../../hosts/model.ts";
import type { Payload } from "../../hosts/sources.ts";
import { canonical } from "../../receipt/canonical.ts";
import { isObject } from "../../receipt/json.ts";
import type { Classification } from "../policy/classification.ts";
import { classifyCall } from "../policy/classify/actions.ts";
import { classifyResult } from "../policy/classify/result.ts";
import { egressOf, summarise } from "../policy/classify/summary.ts";
import { LIMITS } from "../policy/limits.ts";
import { TooSlow } from "../policy/shell/budget.ts";
import type { Repository, Surroundings } from "../policy/surroundings.ts";
import { requestsIn } from "../policy/taint/requests.ts";
import { phrasesOfPrompt } from "../policy/taint/results.ts";
import { type Lookups, Workspace } from "../policy/workspace.ts";
import type { Job, Prepared } from "../prepare/job.ts";
import type { Redacted } from "../prepare/redact.ts";
import type { Settings } from "../prepare/settings.ts";
import { noteQuestion } from "./repositories.ts";

type Known = Omit<Job, keyof Payload>;

/** The model words `description` anew each time, and it changes nothing about what runs. */
function fingerprintOfCall({ tool = "", input = null, cwd = "", actions }: Event, settings: Settings): string {
  const isMcp = actions?.[0]?.kind === "mcp";
  const given = !isMcp && isObject(input) ? { ...input, description: undefined } : input;
  return settings.fingerprint(canonical(["call", tool, isMcp ? "" : cwd, given]));
}

/** A secret that a variable carried into a host's name is no longer beside what showed it to be one. */
function redactedHosts(hosts: string[], redactedInput: string, { redactor }: Settings): string[] {
  const known = redactedInput.toLowerCase();
  const masked = hosts.map((host) => host.replace(/[^.]+/g, (label) => (known.includes(label) ? label : "*")));
  return [...new Set(masked.map((host) => redactor.text(host)))];
}

/** What the job does not know yet is noted, so that the event is prepared again once it has been looked up. */
function lookupsFor(event: Event, { prepared, inputText = "" }: Redacted, settings: Settings, known: Known): Lookups {
  const repositoryOf = (path: string, withUnsaved?: boolean): Repository => {
    if (!known.repositories) noteQuestion((prepared.questions ??= { paths: [], unsaved: [] }), path, withUnsaved);
    return known.repositories?.[path] ?? {};
  };
  const branches: (string | null)[] = [];
  const branchOf = (folder: string): string | undefined => {
    const { branch } = repositoryOf(folder);
    if (branches.length < LIMITS.folders) branches.push(branch === undefined ? null : settings.redactor.text(branch));
    const [first, ...others] = branches;
    if (branch && prepared.details)
      prepared.details.context = {
        ...prepared.details.context,
        branch: first ?? undefined,
        other_branches: others.length > 0 ? others : undefined,
      };
    return branch;
  };
  if (event.channel === "transcript") return {};
  // HEAD tells where a push went only while nothing has moved it since.
  return event.role === "start" ? { repositoryOf, branchOf } : /checkout|switch/.test(inputText) ? {} : { branchOf };
}

function classifyToolEvent(
  event: Event,
  redacted: Redacted,
  settings: Settings,
  known: Known,
): Omit<Classification, "cwd"> {
  const { facts, details } = redacted.prepared;
  const workspace = new Workspace(redacted.commands.surroundings, lookupsFor(event, redacted, settings, known));
  const call = classifyCall(event, workspace, redacted.commands);
  const { egress, hosts } = egressOf(call.flow);
  if (egress.length > 0) facts.egress = egress;
  if (hosts.length > 0 && details) details.hosts = redactedHosts(hosts, redacted.inputText ?? "", settings);

  if (event.role === "start") {
    const answers = Object.keys(workspace.answers).length > 0 ? workspace.answers : undefined;
    const summary = summarise(call);
    const hasEffects =
      call.flow.isRemote || [summary.findings, summary.runs, summary.builds].some(({ length }) => length > 0);
    return { summary, note: { call: hasEffects ? fingerprintOfCall(event, settings) : undefined, answers } };
  }
  if (facts.cause === "denied" || facts.cause === "invalid") return { note: {} };
  return {
    ...classifyResult(event, call.flow),
    summary: call.flow.files.written.size > 0 ? summarise(call) : undefined,
  };
}

/** Requests are read from the redacted prompt, since their words would be easy to guess from their fingerprints. */
function classifyPrompt(
  { prompt = "" }: Event,
  { promptStart = "" }: Prepared,
  { fingerprint }: Surroundings,
): Omit<Classification, "cwd"> {
  const requests = requestsIn(promptStart).map((phrase) => fingerprint(phrase));
  return { note: { typed: phrasesOfPrompt(prompt.slice(0, LIMITS.localLength), fingerprint) + requests.join("") } };
}

/** Throws only `TooSlow`: a call that could not be classified still gets its receipt, and the verdict `ask`. */
export function classify(event: Event, redacted: Redacted, settings: Settings, known: Known): Prepared {
  const { role, tool, cwd } = event;
  const { prepared } = redacted;
  if (event.channel === "daemon" || (role !== "prompt" && tool === undefined)) return prepared;
  prepared.classification = { cwd: cwd?.slice(0, LIMITS.pathLength + 1), note: {} };
  try {
    const found =
      role === "prompt"
        ? classifyPrompt(event, prepared, redacted.commands.surroundings)
        : classifyToolEvent(event, redacted, settings, known);
    Object.assign(prepared.classification, found);
  } catch (error) {
    if (error instanceof TooSlow) throw error;
    logFault("Classifying a call", error);
  }
  return prepared;
}
