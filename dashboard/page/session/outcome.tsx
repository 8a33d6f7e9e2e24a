// What a whole session comes to. Each file and commit leads to the call that made it.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { capitalized, counted, printable } from "../../../receipt/text.ts";
import { filesChanged, unseenWords } from "../../../store/views/describe.ts";
import type { SessionPage } from "../../session/page.ts";
import { number } from "../format.ts";
import { Card } from "../parts/basics.tsx";
import { here } from "../route.ts";
import { FileStatus } from "./changes.tsx";

const FIRST_ROWS = 12;

function Links({ rows }: { rows: { at: number; label: VNode }[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <ul class="panel-rows">
      {rows.slice(0, showsAll ? undefined : FIRST_ROWS).map(({ at, label }, place) => (
        <li key={place}>
          <a href={here({ at, page: undefined })}>{label}</a>
        </li>
      ))}
      {!showsAll && rows.length > FIRST_ROWS && (
        <li class="rest">
          <button
            type="button"
            class="button"
            onClick={() => setShowsAll(true)}
          >{`Show all ${number(rows.length)}`}</button>
        </li>
      )}
    </ul>
  );
}

export function Outcome({ session }: { session: SessionPage }): VNode {
  const { files, commits, hiddenCommits, root, summary, turns } = session;
  const unwatched = turns.flatMap((turn) => turn.unwatched);
  const base = `${root ?? summary.folder}/`;
  const named = files
    .filter(({ path }) => path !== null)
    .sort((one, other) => (`${one.path}` < `${other.path}` ? -1 : 1));
  const fileRows = named.map(({ path, status, last_sequence: at }) => ({
    at,
    label: (
      <>
        <FileStatus status={status} />
        <span class="name">{printable(path?.startsWith(base) ? path.slice(base.length) : `${path}`)}</span>
      </>
    ),
  }));
  const commitRows = commits.map(({ sha, subject, sequence: at }) => ({
    at,
    label: (
      <>
        <code class="sha">{printable(sha.slice(0, 8))}</code>
        <span class="subject">{printable(subject)}</span>
      </>
    ),
  }));
  return (
    <aside class="outcome">
      <Card title={capitalized(filesChanged(named.length, named.length < files.length))}>
        <Links rows={fileRows} />
        {named.length < files.length && (
          <p class="advice">The details of some changes are erased, sealed or left out.</p>
        )}
        {unwatched.length > 0 && <p class="advice">{unseenWords(unwatched)}</p>}
        {!summary.was_watched && (
          <p class="advice">
            As editing tools reported. No repository was looked at, so what commands changed or committed is not known.
          </p>
        )}
      </Card>
      {commits.length + hiddenCommits > 0 && (
        <Card title={counted(commits.length + hiddenCommits, "commit")}>
          <Links rows={commitRows} />
          {hiddenCommits > 0 && (
            <p class="advice">{`The details of ${counted(hiddenCommits, "commit")} are erased, sealed or left out.`}</p>
          )}
        </Card>
      )}
    </aside>
  );
}
