import { basename } from "node:path";
import { describeSigner, type Evidence } from "../features/evidence/index.ts";
import { whatHolds, whoSigned } from "../receipt/what-holds.ts";
import { timeSpanOf } from "../store/views/scope.ts";
import type { Source } from "./source.ts";

export function fileSource({ file, verification, database }: Evidence): Source {
  const { headline, advice } = describeSigner(verification.signer);
  const verdict = {
    isConfirmed: verification.signer?.confirmed === true,
    headline,
    extent: `${basename(file)}. ${whatHolds(verification)} ${advice}`,
    notes: [...whoSigned(verification), ...verification.notes],
    not_checked: verification.notChecked,
  };
  return {
    read: (use) => use(database),
    state: async () => ({
      receipts: verification.receipts,
      span: await timeSpanOf(database),
      file: verdict,
    }),
    check: () => Promise.resolve(undefined),
    close: () => database.close(),
  };
}
