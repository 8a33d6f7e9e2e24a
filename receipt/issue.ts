import { canonical } from "./canonical.ts";
import { digestOf } from "./digest.ts";
import { toMultibase } from "./multibase.ts";
import { type Signer, verificationMethodOf } from "./public-key.ts";
import type { ActionType } from "./taxonomy.ts";
import type { KeyRotation, PeerCredential, Proof, Receipt, RiskLevel, Runtime, Status } from "./types.ts";

export const ISSUER_NAME = "tool-receipts";
const CONTEXT = ["https://www.w3.org/ns/credentials/v2", "https://agentreceipts.ai/context/v2"];
const AFTER_PROOF = { type: ["VerifiableCredential", "AgentReceipt"], version: "0.5.0" };
const CLOSING = canonical(AFTER_PROOF).slice(1);

/** All that a receipt says, except its place in the chain. */
export interface Draft {
  /** UUIDs. */
  receiptId: string;
  actionId: string;
  actionType: ActionType;
  risk: RiskLevel;
  /** When the action happened. Default: when the receipt is issued. */
  time?: string;
  status: Status;
  principal: string;
  runtime: Runtime;
  sessionId?: string;
  callId?: string;
  model?: string;
  peer?: PeerCredential;
  parametersHash?: string;
  responseHash?: string;
  promptHash?: string;
  keyRotation?: KeyRotation;
}

export interface Place {
  chainId: string;
  /** The `did:key` of the chain's first key. */
  issuerId: string;
  sequence: number;
  previousHash: string | null;
  time: string;
}

export interface Issued {
  receipt: Receipt;
  /** The receipt as RFC 8785 text. */
  body: string;
  /** What the next receipt links to. */
  hash: string;
}

/** A proof lies outside the signed bytes, so all of ours but the signature follows from them and can be checked. */
export function proofFor(issuerId: string, issuanceDate: string, proofValue: string): Proof {
  return {
    created: issuanceDate,
    proofPurpose: "assertionMethod",
    proofValue,
    type: "Ed25519Signature2020",
    verificationMethod: verificationMethodOf(issuerId),
  };
}

/** Every member, absent, in canonical order. Runtimes that start from it have one shape, and need no sorting. */
export function blankRuntime(): Record<keyof Runtime, undefined> {
  return {
    actions: undefined,
    agent: undefined,
    agent_id: undefined,
    agent_type: undefined,
    background: undefined,
    call: undefined,
    cause: undefined,
    channel: undefined,
    content_hash: undefined,
    coverage: undefined,
    damage: undefined,
    details_hash: undefined,
    egress: undefined,
    ending: undefined,
    erased: undefined,
    event: undefined,
    expired: undefined,
    job: undefined,
    lessons: undefined,
    mcp: undefined,
    missed: undefined,
    policy: undefined,
    recovers: undefined,
    role: undefined,
    secrets: undefined,
    session_count: undefined,
    tampered: undefined,
    tool_name: undefined,
    turn: undefined,
    verdict: undefined,
    version: undefined,
    vouch: undefined,
    witness: undefined,
    workspace: undefined,
  };
}

export function issue(draft: Draft, place: Place, signer: Signer): Issued {
  const { runtime } = draft;
  // Members stand in canonical order, which `canonical` writes fastest.
  const beforeProof = {
    "@context": CONTEXT,
    credentialSubject: {
      action: {
        id: `act_${draft.actionId}`,
        parameters_hash: draft.parametersHash,
        peer_credential: draft.peer,
        risk_level: draft.risk,
        target: draft.actionType === "unknown" ? { system: runtime.tool_name ?? runtime.event } : undefined,
        timestamp: draft.time ?? place.time,
        type: draft.actionType,
      },
      chain: { chain_id: place.chainId, previous_receipt_hash: place.previousHash, sequence: place.sequence },
      correlation_id: draft.callId,
      intent: draft.promptHash === undefined ? undefined : { conversation_hash: draft.promptHash },
      keyRotation: draft.keyRotation,
      outcome: { response_hash: draft.responseHash, status: draft.status },
      principal: { id: draft.principal },
    },
    id: `urn:receipt:${draft.receiptId}`,
    issuanceDate: place.time,
    issuer: {
      id: place.issuerId,
      model: draft.model,
      name: ISSUER_NAME,
      runtime,
      session_id: draft.sessionId,
    },
  };
  const opening = canonical(beforeProof).slice(0, -1);
  const signed = `${opening},${CLOSING}`;
  const proof = proofFor(place.issuerId, place.time, toMultibase(signer.sign(signed)));
  return {
    receipt: Object.assign(beforeProof, { proof }, AFTER_PROOF),
    body: `${opening},"proof":${canonical(proof)},${CLOSING}`,
    hash: digestOf(signed),
  };
}
