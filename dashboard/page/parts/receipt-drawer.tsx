import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { printable } from "../../../receipt/text.ts";
import type { ReceiptView } from "../../receipt-view.ts";
import { here } from "../route.ts";
import { Alert, Await, type Loaded } from "./basics.tsx";
import { CallBadges } from "./call-line.tsx";
import { DetailsTab, ProofTab, RawTab } from "./receipt-tabs.tsx";

const TABS = [
  { id: undefined, label: "Details", Tab: DetailsTab },
  { id: "proof", label: "Proof", Tab: ProofTab },
  { id: "raw", label: "Raw", Tab: RawTab },
];

function Receipt({ view, tab }: { view: ReceiptView; tab: string | undefined }): VNode {
  const { call, check } = view;
  const { Tab = DetailsTab } = TABS.find(({ id }) => id === tab) ?? {};
  return (
    <>
      <div class="heading">
        <h3>{printable(call.name)}</h3>
        <CallBadges call={call} />
      </div>
      {check?.flaw && <Alert title="This receipt can't be trusted">{check.flaw.message}</Alert>}
      <nav class="tabs" aria-label="Parts of the receipt">
        {TABS.map(({ id, label, Tab: Other }) => (
          <a key={label} href={here({ tab: id })} aria-current={Other === Tab}>
            {label}
          </a>
        ))}
      </nav>
      <Tab view={view} />
    </>
  );
}

/** A modal dialog, so that the browser keeps the focus inside, closes it on Escape, and gives the focus back. */
export function ReceiptDrawer({
  sequence,
  tab,
  loaded,
  onClose,
}: {
  sequence: string;
  tab: string | undefined;
  loaded: Loaded<ReceiptView>;
  onClose: () => void;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby="receipt-title"
      onClose={onClose}
      onMouseDown={({ target }) => target === dialog.current && dialog.current?.close()}
    >
      <div class="drawer">
        <header>
          <h2 id="receipt-title">Receipt {printable(sequence)}</h2>
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </header>
        <Await loaded={loaded}>{(view) => <Receipt view={view} tab={tab} />}</Await>
      </div>
    </dialog>
  );
}
