import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { isObject, type Json } from "../../../receipt/json.ts";
import { counted, printable } from "../../../receipt/text.ts";
import { sequenceOf } from "../../../receipt/types.ts";
import type { ReceiptView } from "../../receipt-view.ts";
import { date, inertLines, second } from "../format.ts";
import { HasViews, sessionLink } from "../links.ts";
import { here, queryString } from "../route.ts";
import { Facts, Marked } from "./basics.tsx";
import { timeTaken } from "./call-line.tsx";
import { NotChecked } from "./not-checked.tsx";

type Props = { view: ReceiptView };

const WITHHELD = {
  erased: "Its details were erased. The signed receipt remains.",
  "left out": "Its details are not in this file. Its sender can add them with `--details`.",
  sealed: "Its details are sealed. `receipts show` opens them, with the recipient's key.",
};

function Block({ title, value }: { title: string; value: Json | undefined }): VNode | null {
  if (value === undefined) return null;
  return (
    <figure>
      <figcaption>{printable(title)}</figcaption>
      <pre>{inertLines(typeof value === "string" ? value : JSON.stringify(value, null, 2))}</pre>
    </figure>
  );
}

function Links({ links }: { links: [string | number, string][] }): VNode {
  return (
    <span class="links">
      {links.map(([label, href]) => (
        <a key={label} href={href} aria-current={href === here({})}>
          {printable(`${label}`)}
        </a>
      ))}
    </span>
  );
}

const toReceipts = (sequences: number[]): VNode => (
  <Links links={sequences.map((receipt) => [receipt, here({ receipt })])} />
);

export function DetailsTab({ view: { call, receipt, details, content, risk } }: Props): VNode {
  const hasViews = useContext(HasViews);
  const toCalls = (filter: string, values: string[]): VNode | string =>
    hasViews ? (
      <Links links={values.map((value) => [value, queryString({ view: "calls", [filter]: value })])} />
    ) : (
      values.join(", ")
    );
  const { session_id: session, verdict, input } = call;
  const { action, outcome } = receipt.credentialSubject;
  const { event, channel } = receipt.issuer.runtime;
  const peer = action.peer_credential;
  const parts = isObject(input) ? Object.entries(input) : [["input", input] as const];
  return (
    <>
      {call.details && (
        <p class="advice">
          <Marked text={WITHHELD[call.details]} />
        </p>
      )}
      {parts.map(([name, value]) => (
        <Block key={name} title={name} value={value} />
      ))}
      {["prompt", "reply", "diff", "output"].map((name) => (
        <Block key={name} title={name} value={content?.[name]} />
      ))}
      <Block title="found" value={call.found} />
      <Block title="error" value={call.error} />
      <Block title="output" value={details?.output} />
      <Block title="context" value={call.context} />
      <Facts
        rows={[
          ["Says", (call.missed ?? call.erased ?? call.damage) && call.summary],
          ["Status", [call.standing, timeTaken(call)].filter(Boolean).join(", after ")],
          ["Recovered by", call.recovered_by && toReceipts([call.recovered_by])],
          ["Risk", risk && [risk.level, risk.reason].filter(Boolean).join(": ")],
          ["Rule", verdict?.rule && toCalls("rule", [verdict.rule])],
          ["Tainted by", verdict?.taint && toReceipts([verdict.taint.sequence])],
          ["Approved by", verdict?.approval && toReceipts([verdict.approval.sequence])],
          ["Hosts", call.hosts?.length && toCalls("host", call.hosts)],
          [
            "Redacted",
            details?.marks?.secrets?.map(({ kind, place, variable }) => `${kind} in ${variable ?? place}`).join(", "),
          ],
          ["Tool", call.tool_name && toCalls("tool", [call.tool_name])],
          ["Agent", call.agent && toCalls("agent", [call.agent])],
          ["Folder", call.cwd],
          ["Session", session && <Links links={[[session, sessionLink(session, sequenceOf(receipt))]]} />],
          ["Subagent", call.agent_id && [call.agent_type, call.agent_id].filter(Boolean).join(", ")],
          ["Call's receipts", call.sequences.length > 1 && toReceipts(call.sequences)],
          ["This receipt", `${event} on the ${channel} channel: ${outcome.status}`],
          ["Time", `${date(action.timestamp)}, ${second(action.timestamp)}`],
          ["Sent by", peer && `process ${peer.pid} of user ${peer.uid}`],
        ]}
      />
    </>
  );
}

export function ProofTab({ view: { receipt, hash, check, inclusion } }: Props): VNode {
  const { action, chain, outcome } = receipt.credentialSubject;
  const digests = Object.entries({
    Hash: hash,
    "Previous hash": chain.previous_receipt_hash,
    "Input digest": action.parameters_hash,
    "Result digest": outcome.response_hash,
    "Details digest": receipt.issuer.runtime.details_hash,
    Signature: receipt.proof.proofValue,
    "Chain's first key": receipt.issuer.id,
  });
  return (
    <>
      {check?.valid && (
        <section class="chain good">
          <details>
            <summary>
              <strong class="dotted">In the chain</strong> Receipt {sequenceOf(receipt)}, with whatever details it
              keeps, matches the signed checkpoint of {counted(check.receipts, "receipt")}.{" "}
              <span class="more">What is not checked</span>
            </summary>
            <NotChecked check={check} />
          </details>
        </section>
      )}
      <Facts rows={digests.map(([name, value]) => [name, value && <code>{printable(value)}</code>])} />
      {inclusion && (
        <>
          <Block title="Leaf" value={inclusion.leaf} />
          <Block title="Inclusion proof (RFC 6962), from the leaf to the root" value={inclusion.path.join("\n")} />
          <Block title="Signed checkpoint" value={inclusion.checkpoint} />
        </>
      )}
    </>
  );
}

export function RawTab({ view: { receipt, details } }: Props): VNode {
  const copy = (): void => void navigator.clipboard.writeText(JSON.stringify({ receipt, details }));
  return (
    <>
      <button type="button" class="button copy" onClick={copy}>
        Copy as JSON
      </button>
      <Block title="receipt" value={receipt} />
      <Block title="details" value={details ?? undefined} />
    </>
  );
}
