import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import type { ParsedReceipt } from "../../receipt/parse.ts";
import { sha256 } from "../../receipt/primitives.ts";
import { EGRESS_CLASSES } from "../../receipt/types.ts";
import { FLEET } from "./limits.ts";
import type { Machine } from "./machine.ts";

const RULE_LENGTH = 80;
const DIGEST_LENGTH = 12;

const objectIn = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** What several receipts of one call may say: its start and its end, by the hook and by the proxy. */
function countersOfCall(runtime: JsonObject, subject: JsonObject): string[] {
  const { decision, rule, shadow } = objectIn(runtime.verdict);
  const egress = Array.isArray(runtime.egress) ? runtime.egress : [];
  const isJudged = (decision === "ask" || decision === "deny") && typeof rule === "string";
  const counters = [
    runtime.channel !== "daemon" && objectIn(subject.outcome).status === "failure" && "failures",
    ...EGRESS_CLASSES.map((name) => egress.includes(name) && `egress ${name}`),
    isJudged && `verdicts ${shadow === true ? "would " : ""}${decision}: ${rule.slice(0, RULE_LENGTH).toWellFormed()}`,
  ];
  return counters.filter((counter) => counter !== false);
}

/** The counters that a receipt adds one to. An enrolled key can sign anything, so nothing is assumed of its shape. */
export function countersOf({ counted }: Machine, { issuer, subject }: ParsedReceipt): string[] {
  const runtime = objectIn(issuer.runtime);
  const isFirstOfCall = (counter: string): boolean => {
    if (subject.correlation_id === undefined) return true;
    const digest = sha256(JSON.stringify([issuer.session_id, subject.correlation_id, counter])).slice(0, DIGEST_LENGTH);
    if (counted.includes(digest)) return false;
    if (counted.push(digest) > FLEET.countedCalls) counted.shift();
    return true;
  };
  const counters = [
    "receipts",
    runtime.session_count === 1 && "sessions",
    runtime.channel === "daemon" && runtime.event === "gap" && "gaps",
    runtime.secrets !== undefined && "secrets",
    ...countersOfCall(runtime, subject).filter(isFirstOfCall),
  ];
  return counters.filter((counter) => counter !== false);
}
