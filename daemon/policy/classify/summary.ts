// Reduces a classified call to what judging needs: its findings and its files.
import { EGRESS_CLASSES, type EgressClass } from "../../../receipt/types.ts";
import type { CallSummary, FileChange, Finding } from "../classification.ts";
import { UNKNOWN_HOST } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import { withFolders } from "../places.ts";
import type { Call } from "./actions.ts";
import { DANGERS, effectsOfContent, flowOfFile } from "./content.ts";
import { Findings, UNPARSED } from "./findings.ts";
import type { Flow } from "./flow.ts";
import { filesIn, isFetched } from "./sources.ts";
import type { Written } from "./step.ts";

export function egressOf({ steps }: Flow): { egress: EgressClass[]; hosts: string[] } {
  const leaving = steps.filter(({ egress }) => egress.length > 0);
  if (leaving.length === 0) return { egress: [], hosts: [] };
  const hosts = new Set(leaving.flatMap((step) => step.hosts).filter((host) => host !== UNKNOWN_HOST));
  return {
    egress: EGRESS_CLASSES.filter((name) => leaving.some(({ egress }) => egress.includes(name))),
    hosts: [...hosts].slice(0, LIMITS.hosts),
  };
}

/** These files hold many commands, of which a call runs one. */
const MANY_COMMANDS = /\/(?:package\.json|Makefile)$/;

/** What writing `content` amounts to, before anybody runs it. */
function findingsOfContent(path: string, written: Written, content: Flow, findings: Findings): Finding[] {
  return effectsOfContent(path, written, content.effects).map((found) => {
    const finding = findings.ofEffect(found);
    return { ...finding, rules: finding.rules.filter((rule) => !findings.isExcused(rule, [written.step])) };
  });
}

function changeOf(
  path: string,
  written: Written,
  phrases: string[],
  content: Flow | undefined,
  findings: Findings,
): FileChange {
  const { step, sources, text, how, onUse } = written;
  const { evidence } = findings;
  const hasMany = MANY_COMMANDS.test(path);
  const effects = content?.effects.filter(({ effect }) => !hasMany || DANGERS.includes(effect)) ?? [];
  const onRunning = content ? findings.ofFlow({ steps: content.steps, effects }) : [];
  const downloads = sources.filter(isFetched);
  if (content?.budget.isSpent) onRunning.push(UNPARSED);
  if (onUse) onRunning.push(findings.ofEffect({ ...onUse, step, sources: [] }));
  if (downloads.length > 0) onRunning.push(findings.ofEffect({ effect: "download-run", step, sources: downloads }));

  const isSecret = text === undefined && sources.some(({ kind, owner }) => kind === "secret" && owner !== undefined);
  const origin = (onUse ? [step.invocation] : downloads.map(({ by }) => by)).flatMap((by) => evidence.ofCommand(by));
  return {
    file: evidence.ofFiles(withFolders(path)),
    how,
    phrases: hasMany ? [] : [...origin, ...phrases],
    findings: onRunning,
    origins: evidence.ofOrigins([...filesIn(sources), ...(content?.files.ran ?? [])]),
    holds: isSecret ? "secret" : downloads.some(({ kind }) => kind === "download") ? "download" : undefined,
  };
}

export function summarise(call: Call): CallSummary {
  const { flow, text, problem } = call;
  const { files, steps, effects } = flow;
  const { exceptions, rules } = flow.workspace.surroundings.policy;
  const findings = new Findings(call);
  const { evidence } = findings;
  const summary: CallSummary = {
    phrases: evidence.ofText(text),
    findings: [],
    excused: exceptions.length > 0 ? findings.excusedIn(steps) : [],
    writes: [],
    runs: evidence.ofOrigins(files.ran),
    builds: evidence.ofOrigins(files.built),
    sends: evidence.ofFiles(files.sent),
  };
  const phrasesByPath = new Map<string | undefined, string[]>();
  for (const [path, written] of files.written) {
    if (phrasesByPath.size >= LIMITS.files) break;
    const phrases = written.text === text ? summary.phrases : evidence.ofText(written.text ?? "");
    const content = written.text && !evidence.isSpent ? flowOfFile(path, written.text, flow) : undefined;
    phrasesByPath.set(path, phrases);
    summary.writes.push(changeOf(path, written, phrases, content, findings));
    if (content) summary.findings.push(...findingsOfContent(path, written, content, findings));
  }
  if (effects.length + rules.length > 0) summary.findings.push(...findings.ofFlow(flow, phrasesByPath));
  const isPastLimit = evidence.isSpent || files.written.size > LIMITS.files || effects.length > LIMITS.effects;
  if (problem !== undefined || isPastLimit) summary.findings.push(UNPARSED);
  return summary;
}
