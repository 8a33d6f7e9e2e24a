// A session for a terminal.
import { counted, printable, shortened, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { hostNamed } from "../../hosts/index.ts";
import { filesChanged, nameOf, remarksOn, standingOf, summaryOf, unseenWords } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";
import type { Change, Check, Commit, Story, Turn } from "./story.ts";

const SUMMARY_WIDTH = 100;
const SHOWN = { textLines: 12, outputLines: 5, changes: 40 };
const RESULT_STYLES = { passed: "green", failed: "red", unknown: "yellow" } as const;

const oneLine = (text: string): string => shortened(printable(text), SUMMARY_WIDTH);
const byWhom = (calls: number[]): string => (calls.length === 0 ? "by no call" : `by ${calls.join(", ")}`);
const noted = (notes: (string | false | undefined)[]): string => styled("dim", notes.filter(Boolean).join("; "));

function upTo(most: number, lines: string[]): string[] {
  return lines.length <= most
    ? lines
    : [...lines.slice(0, most), styled("dim", `… ${lines.length - most} more. Add --all.`)];
}

const linesOfText = (text: string): string[] =>
  text
    .trim()
    .split(/\r?\n/)
    .map((line) => printable(line.replaceAll("\t", "  ")));

function lineOfCall(call: Call, { folder }: Story): string {
  const summary = summaryOf(call);
  const isInFolder = folder !== undefined && summary.startsWith(`${folder}/`);
  const standing =
    call.status === "success" ? "" : styled(call.status === "failure" ? "red" : "yellow", `  ${standingOf(call)}`);
  const remarks = remarksOn(call).map(printable);
  return `${call.sequence}  ${printable(nameOf(call))}  ${oneLine(isInFolder ? summary.slice(folder.length + 1) : summary)}${standing}  ${noted(remarks)}`;
}

/** A path in a submodule or another repository is shown with the way there. */
function lineOfChange(
  { path, from, status, calls, repository, restored, reported }: Change,
  { repositories }: Story,
): string {
  const main = repositories[0]?.root;
  const prefix = repository === undefined || repository === main ? "" : `${repository}/`.replace(`${main}/`, "");
  const name = printable(`${prefix}${from === undefined ? "" : `${from} → `}${path}`);
  return `${status.padEnd(8)}  ${name}  ${noted([byWhom(calls), restored && "put there by git", reported && "as the tool reported"])}`;
}

function linesOfCheck({ command, result, call, output }: Check, most: number): string[] {
  const printed = result === "passed" || output === undefined ? [] : linesOfText(output).slice(-most);
  return [
    `${styled(RESULT_STYLES[result], result.padEnd(8))}  ${oneLine(command)}  ${noted([`call ${call}`])}`,
    ...printed.map((line) => styled("dim", `          | ${line}`)),
  ];
}

function lineOfCommit({ sha, subject, calls, after_failed_check: failed }: Commit): string {
  const warning = failed === undefined ? "" : styled("red", `  after the failed check ${failed}`);
  return `${printable(sha.slice(0, 8))}  ${oneLine(subject)}  ${noted([byWhom(calls)])}${warning}`;
}

function linesOfTurn(turn: Turn, story: Story, shown: typeof SHOWN): string[] {
  const text = (words: string | null): string[] => (words === null ? [] : upTo(shown.textLines, linesOfText(words)));
  const open = turn.gaps.filter((gap) => !turn.recovered.includes(gap));
  const sections: Record<string, string[]> = {
    Prompt: turn.prompt === null && turn.sequence !== null ? [styled("dim", "(not kept)")] : text(turn.prompt),
    Calls: turn.calls.map((call) => lineOfCall(call, story)),
    Changes: upTo(
      shown.changes,
      turn.changes.map((change) => lineOfChange(change, story)),
    ),
    Hidden:
      turn.hidden.length === 0
        ? []
        : [`The changes or commits in ${turn.hidden.join(", ")} are erased, sealed or left out.`],
    Unseen: turn.unwatched.length === 0 ? [] : [styled("yellow", unseenWords(turn.unwatched))],
    Checks: turn.checks.flatMap((check) => linesOfCheck(check, shown.outputLines)),
    Commits: turn.commits.map(lineOfCommit),
    Gaps: [
      ...(open.length === 0 ? [] : [styled("yellow", `Something was missed. See receipt ${open.join(", ")}.`)]),
      ...(turn.recovered.length === 0
        ? []
        : [`Missed, and recovered from the transcript: ${turn.recovered.join(", ")}.`]),
    ],
    Reply: text(turn.reply),
  };
  return Object.entries(sections).flatMap(([name, lines]) =>
    lines.map((line, at) => `  ${(at === 0 ? name : "").padEnd(8)} ${line}`.trimEnd()),
  );
}

function totalsOf({ changes, hidden, turns, was_watched: wasWatched }: Story): string {
  const calls = counted(turns.flatMap((turn) => turn.calls).length, "call");
  const files = filesChanged(changes.length, hidden.changes > 0);
  if (!wasWatched)
    return `${calls}, ${files} by editing tools. No repository was looked at, so what commands changed or committed is not known.`;
  const commits = turns.flatMap((turn) => turn.commits).filter((commit) => commit.calls.length > 0);
  const unseen = turns.flatMap((turn) => turn.unwatched).length;
  const rest = unseen === 0 ? "" : `, and whatever ${counted(unseen, "unseen call")} did`;
  return `${calls}, ${files}, ${counted(commits.length + hidden.commits, "commit")}${rest}.`;
}

/** Without `all`, long texts and lists are cut short. */
export function linesOfStory(story: Story, all = false): string[] {
  const { session_id: id, agent, folder, repositories, turns } = story;
  const shown = all ? { textLines: Infinity, outputLines: Infinity, changes: Infinity } : SHOWN;
  const branch = repositories[0]?.branch;
  const where = [hostNamed(agent)?.name ?? agent, folder && `in ${folder}`, branch && `on ${branch}`]
    .filter(Boolean)
    .join(" ");
  const first = turns[0]?.sequence === null ? 0 : 1;
  return [
    `${styled("bold", `Session ${printable(id)}`)}  ${printable(where)}`.trimEnd(),
    ...turns.flatMap((turn, at) => [
      "",
      `${styled("bold", turn.sequence === null ? "Before any prompt" : `Turn ${first + at}`)}  ${localTime(turn.time)}`,
      ...linesOfTurn(turn, story, shown),
    ]),
    "",
    totalsOf(story),
  ];
}
