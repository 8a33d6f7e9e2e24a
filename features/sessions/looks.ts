import { type Entry, sequenceOf, type WorkspaceDetails, type WorkspaceFacts } from "../../receipt/types.ts";

/** A receipt of the workspace recorder. `found` is absent where its details are erased, sealed or withheld. */
export interface Look extends WorkspaceFacts {
  sequence: number;
  found?: WorkspaceDetails;
}

export function lookIn({ receipt, details }: Entry): Look | undefined {
  const { channel, workspace } = receipt.issuer.runtime;
  return channel === "workspace" && workspace
    ? { ...workspace, sequence: sequenceOf(receipt), found: details?.workspace }
    : undefined;
}
