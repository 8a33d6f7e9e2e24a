// The steps that need no state of the daemon's, so that a worker can take them for a large event.
import { randomFillSync } from "node:crypto";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { HOSTS, type Host } from "../../hosts/index.ts";
import type { Event, EventHead } from "../../hosts/model.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { canonical } from "../../receipt/canonical.ts";
import { saltedDigest } from "../../receipt/digest.ts";
import type { Json } from "../../receipt/json.ts";
import type { ActionType } from "../../receipt/taxonomy.ts";
import type { Details, McpFacts, Runtime, SecretSighting } from "../../receipt/types.ts";
import { type Examination, examine } from "../gate/examine.ts";
import { mask } from "../redact/mask.ts";
import type { OnSecret } from "../redact/redactor.ts";
import { actionTypeOf, isMcpCall } from "./action-type.ts";
import { cut, cutText, isNamedIn, keptError, keptInput } from "./keep.ts";
import type { Settings } from "./settings.ts";

/** An event that is redacted, digested and cut: ready to be signed. Plain data of bounded size. */
export interface Prepared extends EventHead {
  facts: Partial<Runtime>;
  actionType: ActionType;
  parametersHash?: string;
  responseHash?: string;
  promptHash?: string;
  /** The start of what the user typed, redacted, for a feature to reply to. It is not stored. */
  promptStart?: string;
  /** Absent where the event had no content at all. */
  details?: Details;
  /** For the gate, which takes it off before the event is signed. */
  examination?: Examination;
}

const SALT_BYTES = 16;
const salts = Buffer.alloc(SALT_BYTES * 256);
let saltsUsed = salts.length;

export function newSalt(): string {
  if (saltsUsed === salts.length) {
    randomFillSync(salts);
    saltsUsed = 0;
  }
  saltsUsed += SALT_BYTES;
  return salts.toString("base64url", saltsUsed - SALT_BYTES, saltsUsed);
}

function ifPresent<Value, Result>(value: Value | undefined, change: (value: Value) => Result): Result | undefined {
  return value === undefined ? undefined : change(value);
}

/** Notes each different secret once, with the first place that it was seen in. */
function sightingsIn(part: string, seen: Map<string, SecretSighting>, settings: Settings): OnSecret {
  return ({ kind, value, path }) => {
    if (seen.size >= LIMITS.keptSecrets || seen.has(value)) return;
    const place = cutText(path === "" ? part : `${part}.${path}`, 200);
    seen.set(value, { fingerprint: settings.fingerprint(value), kind, place });
  };
}

/** An error often repeats a password, without the flag or name that showed it to be one in the arguments. */
function withoutEchoes(error: string, seen: Map<string, SecretSighting>): string {
  let text = error;
  for (const [value, { kind }] of seen) {
    if (value.length >= LIMITS.echoedSecretLength) text = text.replaceAll(value, mask(kind));
  }
  return text;
}

/** Facts are signed as they are. So names that a server chose are redacted, and digests keyed against guessing. */
function fitToSign(facts: McpFacts, { name, usualName, fingerprint }: Settings): McpFacts {
  return {
    command: facts.command && fingerprint(facts.command),
    during: facts.during && name(facts.during),
    name: facts.name && usualName(facts.name),
    origin: facts.origin && fingerprint(facts.origin),
    server_name: facts.server_name && usualName(facts.server_name),
    server_version: facts.server_version && usualName(facts.server_version),
    tools: facts.tools?.map((tool) => ({ fingerprint: fingerprint(tool.fingerprint), name: name(tool.name) })),
  };
}

export function prepare(event: Event, settings: Settings): Prepared {
  const { redactor, config, name, usualName } = settings;
  const secrets = new Map<string, SecretSighting>();
  const redacted = (part: string, value: Json | undefined): Json | undefined =>
    ifPresent(value, (present) => redactor.value(present, sightingsIn(part, secrets, settings)));
  const redactedText = (part: string, text: string | undefined): string | undefined =>
    ifPresent(text, (present) => redactor.text(present, sightingsIn(part, secrets, settings)));

  const input = redacted("input", event.input);
  const output = redacted("output", event.output);
  const error = ifPresent(redactedText("error", event.error), (text) => withoutEchoes(text, secrets));
  const prompt = redactedText("prompt", event.prompt);
  const context = ifPresent(event.context, (members) =>
    Object.entries(members).map(([key, value]) => [key, cut(redacted(key, value) ?? null, LIMITS.keptArgumentLength)]),
  );

  const salt = newSalt();
  const digest = (value: Json): string => saltedDigest(salt, canonical(value));
  const inputText = ifPresent(input, canonical);
  const { examination, egress, hosts, branch } = examine(event, inputText, settings) ?? {};
  const inputMark = isMcpCall(event) ? ifPresent(inputText, settings.fingerprint) : undefined;
  const keepContent = event.tool !== undefined && isNamedIn(config.details.keep_content, event.tool);
  const sightings = secrets.size > 0 ? [...secrets.values()] : undefined;
  const hasContent = [input, output, error, prompt, context, event.cwd].some((part) => part !== undefined);

  return {
    role: event.role,
    channel: event.channel,
    name: usualName(event.name),
    status: event.status,
    sessionId: ifPresent(event.sessionId, usualName),
    callId: ifPresent(event.callId, name),
    tool: ifPresent(event.tool, usualName),
    model: ifPresent(event.model, usualName),
    time: event.time,
    keyRotation: event.keyRotation,
    sighting: event.sighting,
    facts: Object.assign({}, event.facts, {
      agent_id: ifPresent(event.facts?.agent_id, name),
      agent_type: ifPresent(event.facts?.agent_type, name),
      egress,
      mcp:
        event.channel === "mcp" ? ifPresent(event.facts?.mcp, (facts) => fitToSign(facts, settings)) : event.facts?.mcp,
      secrets: sightings?.length,
    }),
    examination,
    actionType: actionTypeOf(event),
    parametersHash: ifPresent(inputText, (text) => saltedDigest(salt, text)),
    responseHash: ifPresent(output === undefined ? error : output, digest),
    promptHash: ifPresent(prompt, digest),
    promptStart: event.role === "prompt" ? prompt?.slice(0, LIMITS.keptArgumentLength) : undefined,
    details: hasContent
      ? {
          context: ifPresent(context, Object.fromEntries) ?? ifPresent(branch, (known) => ({ branch: known })),
          cwd: ifPresent(redactedText("cwd", event.cwd), cutText),
          error: ifPresent(error, keptError),
          hosts,
          input: ifPresent(input, (value) => keptInput(event, value, keepContent)),
          marks: inputMark || sightings ? { input: inputMark, secrets: sightings } : undefined,
          output: keepContent ? ifPresent(output, (value) => cut(value, LIMITS.keptValueLength)) : undefined,
          permission_mode: ifPresent(event.permissionMode, (mode) => cutText(name(mode))),
          salt,
        }
      : undefined,
  };
}

export function preparePayload(host: Host, payload: Uint8Array, settings: Settings): Prepared[] {
  return HOSTS[host](parsePayload(payload)).map((event) => prepare(event, settings));
}
