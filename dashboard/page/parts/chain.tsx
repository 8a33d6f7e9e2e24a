import type { VNode } from "preact";
import { describeCheck } from "../../../features/verify/check-words.ts";
import { counted } from "../../../receipt/text.ts";
import type { ChainState } from "../../chain-watch.ts";
import type { State } from "../../source.ts";
import { checkChainAgain } from "../data.ts";
import { number, second } from "../format.ts";
import { Alert, Marked } from "./basics.tsx";
import { NotChecked } from "./not-checked.tsx";

/** Stands above every view. */
export function BrokenChain({ chain }: { chain: ChainState }): VNode | null {
  const result = chain.last?.result;
  if (!result || result.valid) return null;
  const { headline, extent } = describeCheck(result);
  return <Alert title={headline}>{`${result.flaw?.message} ${extent}`}</Alert>;
}

/** Stands above every view, since no figure below it counts what is being missed. */
export function Missing({ daemonRuns, unsignedGaps }: NonNullable<State["home"]>): VNode | null {
  if (daemonRuns || unsignedGaps === 0) return null;
  return (
    <Alert title={`The daemon is stopped, and has missed ${counted(unsignedGaps, "event")}`}>
      {
        "Agents are at work, and nothing is being recorded. Run `receipts daemon start`, which signs a gap for each, and then `receipts reconcile` to recover the calls."
      }
    </Alert>
  );
}

/** Stands above every view of a file. */
export function FileStatus({ isConfirmed, headline, extent, ...check }: NonNullable<State["file"]>): VNode {
  return (
    <section class={`chain ${isConfirmed ? "good" : "warning"}`} aria-label="Evidence">
      <details>
        <summary>
          <strong class="dotted">{headline}</strong> <Marked text={extent} />{" "}
          <span class="more">What is not checked</span>
        </summary>
        <NotChecked check={check} />
      </details>
    </section>
  );
}

export function ChainStatus({ chain, receipts }: { chain: ChainState; receipts: number }): VNode | null {
  const { last, progress } = chain;
  const again = (
    <button type="button" class="button" onClick={checkChainAgain} aria-disabled={progress !== undefined}>
      {progress === undefined ? "Check again" : `Checking, ${Math.min(Math.floor((100 * progress) / receipts), 100)}%`}
    </button>
  );
  if (!last?.result?.valid) {
    const [title, text] = last
      ? [
          last.result ? "The last check failed" : "The chain could not be checked",
          last.error ?? `At ${second(last.at)}.`,
        ]
      : ["Checking the chain", `${number(progress ?? 0)} of ${counted(receipts, "receipt")} so far.`];
    return (
      <section class={`chain ${last ? "bad" : "plain"}`} aria-label="Chain">
        <p>
          <strong class="dotted">{title}</strong> <Marked text={text} />
        </p>
        {last && again}
      </section>
    );
  }
  const { headline, extent } = describeCheck(last.result);
  const newer = receipts - last.result.receipts;
  return (
    <section class="chain good" aria-label="Chain">
      <details>
        <summary>
          <strong class="dotted">{headline}</strong> <Marked text={extent} /> Checked at {second(last.at)}
          {newer > 0 ? `, before the latest ${number(newer)}. ` : ". "}
          <span class="more">What is not checked</span>
        </summary>
        <NotChecked check={last.result} />
      </details>
      {again}
    </section>
  );
}
