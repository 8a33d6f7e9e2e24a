import type { VNode } from "preact";
import { printable } from "../../../receipt/text.ts";
import type { CallRow } from "../../call-row.ts";
import { date, duration, second } from "../format.ts";
import { sessionLink } from "../links.ts";
import { here } from "../route.ts";
import { Badge, type Tone } from "./basics.tsx";

export const STATUS_TONES: Record<CallRow["status"], Tone> = { success: "good", failure: "bad", pending: "warning" };

export function timeTaken({ time, ended_at: end }: CallRow): string | undefined {
  return end && duration(Date.parse(end) - Date.parse(time));
}

export function CallBadges({ call }: { call: CallRow }): VNode {
  const { verdict, egress = [], secrets, channels } = call;
  return (
    <span class="badges">
      {(call.status !== "success" || call.missed) && <Badge tone={STATUS_TONES[call.status]}>{call.standing}</Badge>}
      {verdict && verdict.decision !== "pass" && (
        <Badge tone={verdict.decision === "deny" ? "bad" : "warning"}>
          {`${verdict.shadow ? "would " : ""}${verdict.decision}: ${verdict.rule}`}
        </Badge>
      )}
      {verdict?.taint && <Badge tone="warning">{`tainted by ${verdict.taint.sequence}`}</Badge>}
      {egress.length > 0 && <Badge tone="accent">{egress.join(", ")}</Badge>}
      {secrets !== undefined && <Badge tone="warning">{`${secrets} redacted`}</Badge>}
      {call.disagreement && <Badge tone="bad">witnesses disagree</Badge>}
      {channels.includes("mcp") && channels.length > 1 && <Badge>2 witnesses</Badge>}
      {call.reconstructed && <Badge>reconstructed</Badge>}
    </span>
  );
}

/** One call or event. In a list of many sessions it leads to its place in its own, and there it opens its receipt. */
export function CallLine({
  call,
  withSession,
  isMarked,
}: {
  call: CallRow;
  withSession?: boolean;
  isMarked?: boolean;
}): VNode {
  const { sequence, session_id: session, agent } = call;
  const isEvent = call.tool_name === undefined && call.status === "success";
  const isInStory = session !== undefined && (call.call ?? call.turn ?? call.missed) !== undefined;
  const name = printable(call.role === "prompt" ? "Prompt" : call.role === "turn-end" ? "Reply" : call.name);
  return (
    <a
      class={`call ${isEvent ? "event" : ""}`}
      href={withSession && isInStory ? sessionLink(session, sequence) : here({ receipt: sequence })}
      aria-current={isMarked}
      data-row
      data-sequence={sequence}
    >
      <time dateTime={call.time} title={date(call.time)}>
        {second(call.time)}
      </time>
      <span class={`tool dotted ${isEvent ? "plain" : STATUS_TONES[call.status]}`} title={name}>
        {name}
      </span>
      <span class="what">
        <span class="summary">{printable(call.summary)}</span>
        <CallBadges call={call} />
      </span>
      <span class="last id" title={withSession ? "Agent and session" : timeTaken(call)}>
        {withSession ? printable([agent, session?.slice(0, 8)].filter(Boolean).join(" ")) : `#${sequence}`}
      </span>
    </a>
  );
}
