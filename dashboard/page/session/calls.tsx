import { Fragment, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted, printable } from "../../../receipt/text.ts";
import type { CallRow } from "../../call-row.ts";
import { layOut, type Subagent } from "../../session/layout.ts";
import { date } from "../format.ts";
import { CallLine } from "../parts/call-line.tsx";

function SubagentLine({ subagent, toggle }: { subagent: Subagent; toggle: () => void }): VNode {
  return (
    <button type="button" class="subagent" aria-expanded={subagent.isOpen} onClick={toggle} data-row>
      <strong>Subagent {printable(subagent.type ?? subagent.id)}</strong> {counted(subagent.calls, "call")}
    </button>
  );
}

/** `since` is the time of the turn. A call of another day has its date above it. */
export function Calls({ calls, since, marked }: { calls: CallRow[]; since: string; marked: number[] }): VNode {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => layOut(calls, closed), [calls, closed]);
  const toggle = ({ id, isOpen }: Subagent): void =>
    setClosed(new Set(isOpen ? [...closed, id] : [...closed].filter((other) => other !== id)));
  const dates = [date(since)];
  for (const row of rows) dates.push("call" in row ? date(row.call.time) : (dates.at(-1) ?? ""));
  return (
    <ol class="list boxed timeline" style={{ "--lanes": Math.max(0, ...rows.map(({ strokes }) => strokes.length)) }}>
      {rows.map((row, at) => (
        <Fragment key={"call" in row ? row.call.sequence : row.subagent.id}>
          {dates[at + 1] !== dates[at] && <li class="day">{dates[at + 1]}</li>}
          <li data-depth={row.depth} style={{ "--depth": row.depth }}>
            {row.strokes.map(
              (it, lane) =>
                it && (
                  <span key={lane} class={`stroke ${it.stroke}`} data-source={it.source} style={{ "--lane": lane }} />
                ),
            )}
            {"call" in row ? (
              <CallLine call={row.call} isMarked={marked.includes(row.call.sequence)} />
            ) : (
              <SubagentLine subagent={row.subagent} toggle={() => toggle(row.subagent)} />
            )}
          </li>
        </Fragment>
      ))}
    </ol>
  );
}
