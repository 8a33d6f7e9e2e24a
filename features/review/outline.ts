// What a review says, apart from how it is laid out.
import { counted } from "../../receipt/text.ts";
import { whatHolds, whoSigned } from "../../receipt/what-holds.ts";
import { type Cell, capped, findingSections, type Line, recorded, type Section } from "../report/index.ts";
import type { Problem } from "./accountant.ts";
import { CHECK_WORDS } from "./gate.ts";
import type { Review, ReviewedFile } from "./review.ts";
import type { CommitVerification } from "./verify-commits.ts";

/** Rows of a table, so that the Markdown fits a pull request's comment. JSON has them all. */
const SHOWN = { files: 100, commits: 50, checks: 20, sessions: 10, calls: 5 };

const PROBLEMS: Record<Problem, string> = {
  "no-record": "no call is recorded as changing it",
  "changed-after": "changed since calls wrote it",
  "changed-before": "changed by something else before calls wrote it",
  "no-call": "changed while no call was known to be at work",
  "brought-by-git": "put there by git, and not written by a call",
  "merged-by-hand": "neither git's own merge nor a call's",
  "left-out": "a call's change to it was left out",
};

const short = (sha = ""): string => sha.slice(0, 8);

function listOf(calls: number[]): Cell {
  return recorded(calls.slice(0, SHOWN.calls).join(", ") + (calls.length > SHOWN.calls ? ", …" : ""));
}

function standingOf({ problem, commit, rebased }: ReviewedFile): string {
  if (problem) return `NO: ${PROBLEMS[problem]} (${short(commit)})`;
  return rebased ? "yes, merged with others' changes" : "yes";
}

function files({ files: all, hidden }: Review): Section {
  const count = all.filter((file) => file.recorded).length;
  const rows = all.map((file) => [recorded(file.path), standingOf(file), listOf(file.calls)]);
  const gone = `The details of ${counted(hidden, "receipt")} about changes or checks are erased, sealed or left out, so they prove nothing. A bundle needs \`--commits\` or \`--details\`.`;
  return {
    title: `${count} of ${counted(all.length, "changed file")} exactly as recorded`,
    tone: count === all.length ? "good" : "bad",
    lines: hidden > 0 ? [[gone]] : [],
    table: all.length > 0 ? { heading: ["File", "As recorded", "Calls"], rows: capped(rows, SHOWN.files) } : undefined,
  };
}

function commits({ commits: all }: Review): Section {
  const rows = all.map(({ sha, subject, calls }) => [
    short(sha),
    recorded(subject),
    calls.length > 0 ? listOf(calls) : "none: rewritten, or a person's",
  ]);
  return {
    title: `${counted(all.length, "commit")}, ${all.filter(({ calls }) => calls.length > 0).length} made by a recorded call`,
    lines: [],
    table: { heading: ["Commit", "Subject", "Call"], rows: capped(rows, SHOWN.commits) },
  };
}

function checks({ check, checks: all }: Review): Section {
  const rows = all.map(({ command, result, call }) => [
    command === null ? "(details not here)" : recorded(command),
    result,
    listOf([call]),
  ]);
  return {
    title: CHECK_WORDS[check],
    tone: check === "passed" ? "good" : check === "failed" ? "bad" : "warning",
    lines: [],
    table:
      all.length > 0 ? { heading: ["Check", "Result", "Call"], rows: capped(rows.reverse(), SHOWN.checks) } : undefined,
  };
}

function verdict({ flaw, review, signer }: CommitVerification): Section {
  const isKnown = signer?.confirmed === true || review?.own_key === true;
  const reasons: Line[] = [...(flaw ? [[recorded(flaw.message)]] : []), ...(review?.unmet ?? []).map((one) => [one])];
  if (reasons.length > 0) return { title: "FAILED", tone: "bad", lines: reasons };
  const isGate = review?.required.recorded || review?.required.check;
  const title = isGate ? "OK: the commits meet what was required" : "The evidence holds";
  const lines: Line[] = isGate ? [] : [["Nothing was required of the commits."]];
  if (isKnown) return { title, tone: isGate ? "good" : undefined, lines };
  const advice = "Anyone can make such a file with a key of their own. Give the signer's key with `--key`.";
  return { title: `${title}, but the signer is unconfirmed`, tone: "warning", lines: [[advice], ...lines] };
}

function evidence(result: CommitVerification, { sessions }: Review): Section {
  const { gaps, uncleanStops, notes, notChecked, review } = result;
  const named = sessions.slice(0, SHOWN.sessions).flatMap((id, at): Line => [at === 0 ? "" : ", ", recorded(id)]);
  const facts = [whatHolds(result), ...whoSigned(result), ...notes].map((line): Line => [recorded(line)]);
  const unchecked = notChecked.filter((item) => !(review?.own_key && item.startsWith("Who signed")));
  return {
    title: `${counted(sessions.length, "session")} behind these commits`,
    lines: [
      ...(sessions.length > 0 ? [[...named, sessions.length > SHOWN.sessions ? ", …" : ""]] : []),
      ...facts,
      ...(review?.own_key ? [["That is this machine's own key."]] : []),
      ...(gaps + uncleanStops > 0
        ? [[`The whole file has ${counted(gaps, "gap")}, and ${counted(uncleanStops, "unclean stop")} of the daemon.`]]
        : []),
    ],
    remarks: [
      ...unchecked.map((item) => [`Not checked: ${item}`]),
      ["This does not prove that the code is right, that the checks test it, or that no other session worked on it."],
      ["Whoever holds the signing key can sign a false record. Commits' messages and authors are not covered."],
    ],
  };
}

export function outlineOfReview(result: CommitVerification): Section[] {
  const { review } = result;
  if (!review) return [verdict(result)];
  // With no session to speak of, "No egress" would be true, and mislead.
  const findings =
    review.sessions.length > 0 ? findingSections({ ...review, gaps: { ...review.gaps, unsigned: 0 } }) : [];
  return [verdict(result), files(review), checks(review), commits(review), ...findings, evidence(result, review)];
}
