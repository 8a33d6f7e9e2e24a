import { commitsMadeBy, filesChangedBy, titledSessions } from "../features/work/index.ts";
import { sequenceOf } from "../receipt/types.ts";
import { entryAt, withDetailsChecked } from "../store/entries.ts";
import { contentAt, entriesOfCalls, newestOf, recoveriesOf } from "../store/views/calls.ts";
import { promptsOf } from "../store/views/session-list.ts";
import { commitsFoundBy } from "../store/views/work.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import { type PageWanted, pageAmong, type SessionPage, sessionPageOf, subjectsOf } from "./session/page.ts";
import { type Context, HttpError } from "./source.ts";

/** Reads only one page's receipts, however long the session is. Throws a `Flaw` if their details were edited. */
export function readSessionPage({ source }: Context, session: string, wanted: PageWanted): Promise<SessionPage> {
  return source.read(async (database) => {
    const [summary] = await titledSessions(database, [session]);
    if (!summary) throw new HttpError(404, "There is no such session.");
    const at = wanted.at === undefined ? undefined : await entryAt(database, wanted.at);
    const all = (await newestOf(database, { session })).reverse();
    const { shown, ...paging } = pageAmong(all, wanted.page, at ? subjectsOf(at) : []);

    const own = await entriesOfCalls(database, shown);
    const sequences = new Set(own.map(({ receipt }) => sequenceOf(receipt)));
    const earlierPrompts = own.flatMap(({ turn }) => (turn === undefined || sequences.has(turn) ? [] : [turn]));
    const entries = withDetailsChecked([...(await entriesOfCalls(database, earlierPrompts)), ...own]);
    const { latest, hidden } = await commitsMadeBy(
      database,
      { session },
      paging.pages > 1 ? DASHBOARD_LIMITS.judgedCommits : 0,
    );
    return sessionPageOf({
      ...paging,
      summary,
      at,
      entries,
      contents: await contentAt(database, [...earlierPrompts, ...sequences]),
      prompts: await promptsOf(database, session),
      files: await filesChangedBy(database, { session }),
      commits: (await commitsFoundBy(database, { session })).reverse(),
      hiddenCommits: hidden,
      recoveries: await recoveriesOf(
        database,
        entries.some(({ receipt }) => receipt.issuer.runtime.missed) ? [session] : [],
      ),
      failedChecks: new Map(latest.map((commit) => [commit.sha, commit.after_failed_check?.call])),
    });
  });
}
