import type { ComponentChildren, VNode } from "preact";
import { printable } from "../../../receipt/text.ts";

export interface Loaded<Answer> {
  /** While another is being fetched, the last one. */
  answer?: Answer;
  error?: string;
  isLoading: boolean;
}

export type Tone = "good" | "warning" | "bad" | "accent" | "plain";

interface Titled {
  title: string;
  children?: ComponentChildren;
}

/** Text with Markdown code spans, and no other markup. */
export function Marked({ text }: { text: string }): VNode {
  const parts = printable(text).split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/);
  return <>{parts.map((part, at) => [part, undefined, <code key={at}>{part.trim()}</code>][at % 3])}</>;
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: string }): VNode {
  return <span class={`badge ${tone}`}>{printable(children)}</span>;
}

export function Empty({ title, children }: Titled): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Alert({ title, children }: { title: string; children: string }): VNode {
  return (
    <div class="alert bad" role="alert">
      <strong>{title}</strong>
      <p>
        <Marked text={children} />
      </p>
    </div>
  );
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Shows an answer once there is one, dimmed while the next is slow to come. */
export function Await<Answer>(props: {
  loaded: Loaded<Answer>;
  children: (answer: Answer) => ComponentChildren;
}): VNode {
  const { answer, error, isLoading } = props.loaded;
  return (
    <div class="await" aria-busy={isLoading}>
      {error !== undefined && <Alert title="This can't be shown">{error}</Alert>}
      {answer === undefined ? error === undefined && <p class="loading">Loading…</p> : props.children(answer)}
    </div>
  );
}

/** Links to other pages of a list, by their labels. */
export function Pager({ links, children }: { links: Record<string, string | false>; children?: string }): VNode {
  const given = Object.entries(links).flatMap(([label, href]) => (href ? [{ label, href }] : []));
  return (
    <nav class="pager" aria-label="Pages" hidden={given.length === 0}>
      {children && <span>{children}</span>}
      {given.map(({ label, href }) => (
        <a key={label} class="button" href={href}>
          {label}
        </a>
      ))}
    </nav>
  );
}

/** Names and values. A row with no value is left out. */
export function Facts({ rows }: { rows: [string, ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{printable(name)}</dt>
            <dd>{typeof value === "string" ? printable(value) : value}</dd>
          </div>
        ))}
    </dl>
  );
}

export interface Tile {
  label: string;
  /** Absent while it is not known. */
  count?: number;
  href: string;
  /** Shown when the count is not 0. */
  tone?: Tone;
  note?: string;
}

export function Tiles({ tiles }: { tiles: Tile[] }): VNode {
  return (
    <div class="tiles">
      {tiles.map(({ label, count, href, tone, note }) => (
        <a key={label} class={`tile ${(count && tone) || ""}`} href={href}>
          <span>{label}</span>
          <strong>{count?.toLocaleString("en") ?? "–"}</strong>
          {note && <small>{note}</small>}
        </a>
      ))}
    </div>
  );
}
