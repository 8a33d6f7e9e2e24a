import { isObject, type Json } from "./json.ts";
import type { ParsedReceipt } from "./parse.ts";

const VERSIONS: readonly (Json | undefined)[] = ["0.1.0", "0.2.0", "0.2.1", "0.3.0", "0.4.0", "0.5.0"];

/** The objects that the public schema closes: the members that it requires, and the others that it allows. */
const MEMBERS = {
  receipt: ["@context id type version issuer issuanceDate credentialSubject proof", ""],
  issuer: ["id", "type name operator model session_id runtime"],
  principal: ["id", "type"],
  action: [
    "id type risk_level timestamp",
    "target parameters_hash parameters_disclosure peer_credential emitter_metadata trusted_timestamp idempotency_key",
  ],
  outcome: [
    "status",
    "error reversible reversal_method reversal_window_seconds reversal_of state_change response_hash",
  ],
  chain: ["sequence previous_receipt_hash chain_id", "terminal status"],
  proof: ["type created verificationMethod proofPurpose proofValue", ""],
} as const;

function* departuresOf(name: keyof typeof MEMBERS, value: Json | undefined): Generator<string> {
  const members = isObject(value) ? Object.keys(value) : [];
  const required = MEMBERS[name][0].split(" ");
  const allowed = [...required, ...MEMBERS[name][1].split(" ")];
  for (const member of required) if (!members.includes(member)) yield `${name}.${member} is missing`;
  for (const member of members) if (!allowed.includes(member)) yield `${name}.${member.slice(0, 80)} is not in it`;
}

/** Where another producer's receipt has other members than the schema. Its signature covers them all the same. */
export function* schemaDepartures({ whole, issuer, subject, action, chain, proof }: ParsedReceipt): Generator<string> {
  if (!VERSIONS.includes(whole.version)) yield "its version is not one from 0.1.0 to 0.5.0";
  yield* departuresOf("receipt", whole);
  yield* departuresOf("issuer", issuer);
  yield* departuresOf("principal", subject.principal);
  yield* departuresOf("action", action);
  yield* departuresOf("outcome", subject.outcome);
  yield* departuresOf("chain", chain);
  yield* departuresOf("proof", proof);
}
