import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { printable } from "../../../receipt/text.ts";
import type { FileChange } from "../../../receipt/types.ts";
import type { FileDiff } from "../../session/diffs.ts";
import type { TurnView } from "../../session/page.ts";
import { Marked, type Tone } from "../parts/basics.tsx";
import { here } from "../route.ts";

type Change = TurnView["changes"][number];

/** A turn's diffs start open while they have no more lines than this. */
const OPEN_LINES = 120;
const STATUS_TONES: Record<FileChange["status"], Tone> = {
  added: "good",
  modified: "accent",
  deleted: "bad",
  renamed: "plain",
};
const LINE_CLASSES = new Map(Object.entries({ "+": "good", "-": "bad", "@": "hunk" }));
const WHY_NO_DIFF: Record<NonNullable<FileChange["no_diff"]>, string> = {
  binary: "It is binary.",
  credentials: "It may hold credentials, so no diff is kept.",
  filtered: "Git passes it through a filter.",
  large: "It is too large for a diff.",
  unreadable: "It was not read.",
};

/** Which diffs the reader has opened or closed, so that the page is as long as it was when they come back. */
const choices = new Map<string, boolean>();

export function FileStatus({ status }: { status: FileChange["status"] | undefined }): VNode {
  return (
    <abbr class={`file-status ${status ? STATUS_TONES[status] : "plain"}`} title={status}>
      {status?.charAt(0).toUpperCase() ?? "?"}
    </abbr>
  );
}

/** Links to the calls that may have done something. */
export function ByCalls({ calls }: { calls: number[] }): VNode {
  if (calls.length === 0) return <span class="by">by no call</span>;
  return (
    <span class="by">
      by
      {calls.map((at) => (
        <a key={at} href={here({ at, page: undefined })}>{`#${at}`}</a>
      ))}
    </span>
  );
}

function Diff({ diff: { look, calls, lines, isCut }, isAlone }: { diff: FileDiff; isAlone: boolean }): VNode {
  return (
    <>
      {!isAlone && (
        <p class="advice">
          <ByCalls calls={calls} />
        </p>
      )}
      <pre class="diff">
        {lines.map((line, at) => (
          <span key={at} class={LINE_CLASSES.get(line.charAt(0))}>
            {printable(line.replace(/\r$/, "").replaceAll("\t", "  "))}
          </span>
        ))}
      </pre>
      {isCut && (
        <p class="advice">
          <Marked text={`There is more, which \`receipts diff ${look}\` prints.`} />
        </p>
      )}
    </>
  );
}

function whyNoDiff({ no_diff: reason, reported, status }: Change): string {
  if (reason) return WHY_NO_DIFF[reason];
  if (reported) return "Only its tool reported this change, so there is no diff.";
  return status === "renamed"
    ? "No changed lines are kept."
    : "No diff is here. Diffs are content, which is kept for a while where it is switched on.";
}

function File({
  change,
  id,
  startsOpen,
  root,
}: {
  change: Change;
  id: string;
  startsOpen: boolean;
  root?: string;
}): VNode {
  const { path, from, status, calls, diffs, repository = root, restored } = change;
  const [isOpen, setOpen] = useState(choices.get(id) ?? (startsOpen && diffs.length > 0));
  const sum = (name: "added" | "removed"): number => diffs.reduce((all, diff) => all + diff[name], 0);
  const prefix = repository === root ? "" : `${repository}/`.replace(`${root}/`, "");
  const toggle = (): void => {
    choices.set(id, !isOpen);
    setOpen(!isOpen);
  };
  return (
    <li class="file">
      <div class="line">
        <button type="button" aria-expanded={isOpen} onClick={toggle}>
          <FileStatus status={status} />
          <code>{printable(`${prefix}${from === undefined ? "" : `${from} → `}${path}`)}</code>
          {sum("added") > 0 && <span class="lines good">{`+${sum("added")}`}</span>}
          {sum("removed") > 0 && <span class="lines bad">{`−${sum("removed")}`}</span>}
        </button>
        {restored && <span class="by">put there by git</span>}
        <ByCalls calls={calls} />
      </div>
      {isOpen && diffs.map((diff) => <Diff key={diff.look} diff={diff} isAlone={diffs.length === 1} />)}
      {isOpen && diffs.length === 0 && <p class="advice">{whyNoDiff(change)}</p>}
    </li>
  );
}

export function Changes({ turn: { changes, time }, root }: { turn: TurnView; root?: string }): VNode {
  const lines = changes.flatMap(({ diffs }) => diffs).reduce((all, diff) => all + diff.lines.length, 0);
  return (
    <ul class="boxed">
      {changes.map((change) => {
        const id = [time, change.repository, change.path, change.calls.length > 0].join();
        return <File key={id} id={id} change={change} startsOpen={lines <= OPEN_LINES} root={root} />;
      })}
    </ul>
  );
}
