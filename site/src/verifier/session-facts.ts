// What a store works out of a whole session in SQL, from receipts in memory.
import type { PageSource } from "../../../dashboard/session/page.ts";
import { type Contents, tellSession } from "../../../features/sessions/story.ts";
import type { PlacedEntry } from "../../../hosts/recorded.ts";
import { sequenceOf } from "../../../receipt/types.ts";
import { titleOf } from "../../../store/views/describe.ts";

const stories = new WeakMap<PlacedEntry[], ReturnType<typeof tellSession>>();

function storyOf(entries: PlacedEntry[]): ReturnType<typeof tellSession> {
  const story = stories.get(entries) ?? tellSession(entries);
  stories.set(entries, story);
  return story;
}

const promptsIn = (entries: PlacedEntry[]): number[] =>
  storyOf(entries).turns.flatMap(({ sequence }) => sequence ?? []);

/** `undefined` for a session with no prompt, call or gap. */
export function summaryOf(id: string, entries: PlacedEntry[], contents: Contents): PageSource["summary"] | undefined {
  const { agent = null, folder = null, was_watched: wasWatched, turns } = storyOf(entries);
  if (turns.length === 0) return undefined;
  const calls = turns.flatMap((turn) => turn.calls);
  const times = entries
    .map(({ receipt }) => Date.parse(receipt.credentialSubject.action.timestamp))
    .sort((a, b) => a - b);
  const [prompt = null] = promptsIn(entries);
  return {
    id,
    agent,
    folder,
    prompt,
    title: titleOf(contents.get(prompt ?? 0)?.prompt),
    first: times[0] ?? 0,
    last: times.at(-1) ?? 0,
    was_watched: wasWatched,
    calls: calls.length,
    failures: calls.filter(({ status }) => status === "failure").length,
    egress: calls.filter(({ egress }) => egress).length,
    warnings: calls.filter(({ verdict }) => verdict && verdict.decision !== "pass").length,
  };
}

export function factsOfSession(
  entries: PlacedEntry[],
): Pick<PageSource, "files" | "commits" | "hiddenCommits" | "prompts" | "recoveries" | "failedChecks"> {
  const { changes, hidden, turns } = storyOf(entries);
  const commits = turns.flatMap((turn) => turn.commits).filter(({ calls }) => calls.length > 0);
  const files = changes.map(({ repository, path, status, calls }) => ({
    path: repository === undefined ? path : `${repository}/${path}`,
    status,
    changes: calls.length,
    last_sequence: calls.at(-1) ?? 0,
  }));
  const unnamed = {
    path: null,
    changes: hidden.changes,
    last_sequence: turns.flatMap((turn) => turn.hidden).at(-1) ?? 0,
  };
  return {
    files: hidden.changes > 0 ? [...files, unnamed] : files,
    hiddenCommits: hidden.commits,
    commits: commits.map(({ sha, subject, calls }) => ({ sha, subject, sequence: calls[0] ?? 0 })),
    prompts: promptsIn(entries),
    recoveries: new Map(
      entries.flatMap(({ receipt, call }) =>
        (receipt.issuer.runtime.recovers ?? []).map((gap) => [gap, call ?? sequenceOf(receipt)]),
      ),
    ),
    failedChecks: new Map(commits.map((commit) => [commit.sha, commit.after_failed_check])),
  };
}
