import type { ComponentChildren, VNode } from "preact";
import { printable } from "../../../receipt/text.ts";
import { unseenWords } from "../../../store/views/describe.ts";
import type { SessionPage, TurnView } from "../../session/page.ts";
import { date, inertLines, minute } from "../format.ts";
import { Badge, type Tone } from "../parts/basics.tsx";
import { here } from "../route.ts";
import { Calls } from "./calls.tsx";
import { ByCalls, Changes } from "./changes.tsx";

const RESULT_TONES: Record<TurnView["checks"][number]["result"], Tone> = {
  passed: "good",
  failed: "bad",
  unknown: "warning",
};
const UNKNOWN_RESULT = "The command's exit status does not tell, as after a pipe or `|| true`";

function Part({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="part" aria-label={title}>
      <h3>{title}</h3>
      <div>{children}</div>
    </section>
  );
}

function Words({ text, kind }: { text: string; kind: "prompt" | "reply" }): VNode {
  return <p class={`words ${kind}`}>{inertLines(text.trim())}</p>;
}

function Checks({ checks }: Pick<TurnView, "checks">): VNode {
  return (
    <ul class="boxed">
      {checks.map(({ call, command, result, output }) => (
        <li key={call}>
          <div class="line">
            <span title={result === "unknown" ? UNKNOWN_RESULT : undefined}>
              <Badge tone={RESULT_TONES[result]}>{result}</Badge>
            </span>
            <code>{printable(command)}</code>
            <ByCalls calls={[call]} />
          </div>
          {output !== undefined && result !== "passed" && (
            <div class="output">
              <pre>{inertLines(output.trimEnd())}</pre>
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

function Commits({ commits }: Pick<TurnView, "commits">): VNode {
  return (
    <ul class="boxed">
      {commits.map(({ sha, subject, calls, after_failed_check: failed }) => (
        <li key={sha} class="line">
          <code class="sha" title={sha}>
            {printable(sha.slice(0, 8))}
          </code>
          <span>{printable(subject)}</span>
          {failed !== undefined && (
            <a class="badge bad" href={here({ at: failed, page: undefined })}>
              after a failed check
            </a>
          )}
          <ByCalls calls={calls} />
        </li>
      ))}
    </ul>
  );
}

export function Turn({ turn, session: { marked, root } }: { turn: TurnView; session: SessionPage }): VNode {
  const { sequence, number, time, prompt, reply, rows, changes, checks, commits, hidden, unwatched } = turn;
  const title = sequence === null ? "Before any prompt" : `Turn ${number}`;
  return (
    <section class="card turn" aria-label={title}>
      <header aria-current={sequence !== null && marked.includes(sequence)}>
        <h2>{sequence === null ? title : <a href={here({ receipt: sequence })}>{title}</a>}</h2>
        <time dateTime={time}>{`${date(time)}, ${minute(time)}`}</time>
      </header>
      {sequence !== null && (
        <Part title="Prompt">
          {prompt === null ? (
            <p class="absent">
              Its text is not here. Prompts are content, which is kept for a while where it is switched on.
            </p>
          ) : (
            <Words text={prompt} kind="prompt" />
          )}
        </Part>
      )}
      {rows.length > 0 && (
        <Part title="Calls">
          <Calls calls={rows} since={time} marked={marked} />
        </Part>
      )}
      {changes.length + hidden.length + unwatched.length > 0 && (
        <Part title="Changes">
          {changes.length > 0 && <Changes turn={turn} root={root} />}
          {hidden.length > 0 && (
            <p class="absent">The details of some changes or commits are erased, sealed or left out.</p>
          )}
          {unwatched.length > 0 && <p class="absent">{unseenWords(unwatched)}</p>}
        </Part>
      )}
      {checks.length > 0 && (
        <Part title="Checks">
          <Checks checks={checks} />
        </Part>
      )}
      {commits.length > 0 && (
        <Part title="Commits">
          <Commits commits={commits} />
        </Part>
      )}
      {reply !== null && (
        <Part title="Reply">
          <Words text={reply} kind="reply" />
        </Part>
      )}
    </section>
  );
}
