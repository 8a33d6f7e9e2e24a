import type { VNode } from "preact";
import type { ChainCheck } from "../../../features/verify/index.ts";
import { Marked } from "./basics.tsx";

export function NotChecked({ check }: { check: Pick<ChainCheck, "notes" | "not_checked"> }): VNode {
  return (
    <>
      {check.notes.map((note) => (
        <p key={note}>
          <Marked text={note} />
        </p>
      ))}
      <p>
        <Marked text="Not checked, and left to `receipts verify` and its options:" />
      </p>
      <ul>
        {check.not_checked.map((item) => (
          <li key={item}>
            <Marked text={item} />
          </li>
        ))}
      </ul>
    </>
  );
}
