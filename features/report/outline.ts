// What a report says, and in which order.

import { counted } from "../../common/terminal.ts";
import { withCommas } from "../../receipt/text.ts";
import { remarksOn, standingOf, summaryOf, whereSeen } from "../../store/views/describe.ts";
import type { EgressCounts } from "../../store/views/findings.ts";
import { describeSigner } from "../evidence/index.ts";
import { describeCheck } from "../verify/index.ts";
import type { Report } from "./gather.ts";
import { REPORT_LIMITS, ROWS } from "./limits.ts";
import { type Cell, capped, type Line, minute, recorded, type Section, sum } from "./section.ts";
import { commits, failedChecks, files, packages, sessions } from "./work-sections.ts";

function heading({ since, until, session, project, agent, from, notes }: Report): Section {
  const end = until === undefined ? "now" : minute(until);
  const period =
    since === undefined ? (until === undefined ? "All time" : `Up to ${end}`) : `${minute(since)} to ${end}`;
  const line: Line = [period];
  if (session !== undefined) line.push(", session ", recorded(session));
  if (project !== undefined) line.push(", project ", recorded(project));
  if (agent !== undefined) line.push(", agent ", recorded(agent));
  if (from !== undefined) line.push(", from ", recorded(from));
  return { title: "Receipts report", lines: [line], remarks: notes.map((note) => [recorded(note)]) };
}

function wordsOfCheck({ chain: check, from }: Report): { headline: string; extent: string } {
  const { valid, covers_figures: coversFigures, checked, receipts, signer } = check;
  if (from !== undefined) {
    const { headline, advice } = describeSigner(signer);
    return { headline, extent: `All ${counted(receipts, "receipt")} of the file hold. ${advice}` };
  }
  if (!valid || coversFigures) return describeCheck(check);
  return {
    headline: "The figures were not checked against the chain",
    extent: `Only ${withCommas(checked)} of ${counted(receipts, "receipt")} were read, among them those of the commits, pushes and warnings that are listed here. They match the signed checkpoint. To check all, add \`--verify\`.`,
  };
}

function chain(report: Report): Section {
  const [{ headline, extent }, check] = [wordsOfCheck(report), report.chain];
  return {
    title: headline,
    tone: !check.valid ? "bad" : check.covers_figures && check.signer?.confirmed !== false ? "good" : "warning",
    lines: [
      ...(check.flaw ? [[recorded(check.flaw.message)]] : []),
      [extent],
      ...check.notes.map((note): Line => ["Note: ", recorded(note)]),
      ...(check.not_checked.length > 0 ? [["Not checked, and left to `receipts verify` and its options:"]] : []),
    ],
    remarks: check.not_checked.map((item) => [item]),
  };
}

function calls({ calls: count, failures, unobserved, sessions: sessionCount, agents, tools, latest }: Report): Section {
  if (count === 0) {
    const hint = latest && `The latest receipt is of ${minute(latest)}. Choose a period with --since, or take --all.`;
    return { title: "No calls", lines: hint ? [[hint]] : [] };
  }
  const unknown = unobserved > 0 ? `, ${withCommas(unobserved)} with no known outcome` : "";
  const rows = tools.map((row) => [recorded(row.tool), row.calls, row.failures]);
  return {
    title: `${counted(count, "call")} in ${counted(sessionCount, "session")}: ${withCommas(failures)} failed${unknown}`,
    lines: agents.map((row) => [
      recorded(row.agent),
      `: ${counted(row.calls, "call")}, ${withCommas(row.failures)} failed`,
    ]),
    table: { heading: ["Tool", "Calls", "Failed"], rows: capped(rows, ROWS.tools) },
  };
}

function egress({ egress: { calls: count, classes } }: Pick<Report, "egress">): Section {
  if (count === 0) return { title: "No egress", lines: [] };
  const hostRows = ({ hosts }: EgressCounts): Cell[][] =>
    hosts.map((row) => ["", row.host === null ? "(not known)" : recorded(row.host), row.calls, row.failures]);
  const rows = classes.flatMap((row) => [
    [row.class, "", row.calls, row.failures],
    ...capped(hostRows(row), ROWS.hosts, [""]),
  ]);
  return {
    title: `Egress: ${counted(count, "call")}`,
    lines: [],
    table: { heading: ["Class", "Host", "Calls", "Failed"], rows },
  };
}

function warnings({ warnings: all }: Pick<Report, "warnings">): Section {
  if (all.length === 0) return { title: "No policy warnings", lines: [] };
  const [count, enforced] = [sum(all, (row) => row.calls), sum(all, (row) => row.enforced)];
  const rows = all.map((row) => [
    recorded(row.rule),
    recorded(row.decision),
    row.calls,
    row.enforced,
    `${row.last_sequence}`,
  ]);
  return {
    title: counted(count, "policy warning"),
    tone: "warning",
    lines: [],
    table: { heading: ["Rule", "Verdict", "Calls", "Enforced", "Last receipt"], rows: capped(rows, ROWS.warnings) },
    remarks: enforced < count ? [["A verdict that was not enforced was only recorded: it held nothing up."]] : [],
  };
}

/** For other accounts of the same calls. */
export function findingSections(findings: Pick<Report, "egress" | "warnings" | "gaps">): Section[] {
  return [egress(findings), warnings(findings), gaps(findings)];
}

function notable({ notable: all }: Report): Section | undefined {
  if (all.length === 0) return undefined;
  const rows = all.map((call) => [
    `${call.sequence}`,
    minute(call.time),
    recorded(standingOf(call)),
    recorded(`${summaryOf(call) || call.tool_name}`),
    recorded(remarksOn(call).join("; ")),
  ]);
  const isCut = all.length === REPORT_LIMITS.notableCalls;
  return {
    title: `${isCut ? `The latest ${all.length} pushes` : "Pushes"}, publishing and warnings`,
    lines: [],
    table: { heading: ["Receipt", "Time", "Status", "What", "Remarks"], rows },
  };
}

function secrets({ secrets: all, erased_secrets: erased }: Report): Section {
  const gone = `Secrets were seen in ${counted(erased, "call")} whose details are erased or left out, so it is not known which.`;
  const lines = erased > 0 ? [[gone]] : [];
  if (all.length === 0)
    return erased > 0
      ? { title: "Some secrets were seen", tone: "warning", lines }
      : { title: "No secrets seen", lines };
  const rows = all.map((row) => [
    recorded(row.kind),
    row.calls,
    minute(row.last),
    `${row.last_sequence}`,
    recorded(whereSeen(row)),
  ]);
  return {
    title: `${counted(all.length, "secret")} to rotate`,
    tone: "warning",
    lines,
    table: { heading: ["Kind", "Calls", "Last seen", "Last receipt", "Where"], rows: capped(rows, ROWS.secrets) },
  };
}

function gaps({ gaps: { missed, recovered, unsigned, causes } }: Pick<Report, "gaps">): Section {
  const waiting = unsigned > 0 ? [[`${counted(unsigned, "missed event")} in the journal, not signed yet.`]] : [];
  const tone = missed + unsigned > recovered ? "warning" : undefined;
  if (missed === 0) return { title: unsigned > 0 ? "No signed gaps" : "No gaps", tone, lines: waiting };
  const rows = causes.map((row) => [recorded(row.cause), row.missed, row.recovered]);
  return {
    title: `${counted(missed, "gap")}, of which ${withCommas(recovered)} recovered`,
    tone,
    lines: waiting,
    table: { heading: ["Cause", "Missed events", "Recovered"], rows: capped(rows, ROWS.gaps) },
  };
}

/** The first section is the report's title. A chain that does not hold comes next, since it casts doubt on the rest. */
export function outlineOf(report: Report): Section[] {
  const figures = [calls, sessions, files, commits, failedChecks, packages, egress, warnings, notable, secrets, gaps];
  const parts = report.chain.valid ? [heading, ...figures, chain] : [heading, chain, ...figures];
  return parts.flatMap((part) => part(report) ?? []);
}
