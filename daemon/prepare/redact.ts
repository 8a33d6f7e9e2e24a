// Removes an event's secrets, digests what is left, and cuts it to what is kept.

import { randomFillSync } from "node:crypto";
import { DAY_MS } from "../../common/time.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Event } from "../../hosts/model.ts";
import type { Payload } from "../../hosts/sources.ts";
import { canonical } from "../../receipt/canonical.ts";
import { saltedDigest } from "../../receipt/digest.ts";
import type { Json } from "../../receipt/json.ts";
import type { Content, McpFacts } from "../../receipt/types.ts";
import type { Config } from "../config/schema.ts";
import { ShellActions } from "../policy/shell/actions.ts";
import { actionTypeOf } from "./action-type.ts";
import { EventSecrets } from "./event-secrets.ts";
import type { Job, Prepared } from "./job.ts";
import { cut, cutText, isNamedIn, keptActions, keptError, keptInput, keptOutput } from "./keep.ts";
import type { Settings } from "./settings.ts";
import { surroundingsOf } from "./surroundings.ts";
import { writeScopeOf } from "./write-scope.ts";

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

/** `redacted` are the members that are so already. What an import brings too late to be kept is not stored at all. */
function contentOf(
  { reply, content, time }: Event,
  redacted: Pick<Content, "output" | "prompt">,
  secrets: EventSecrets,
  { keep, retention_days: days }: Config["content"],
): Content | undefined {
  if (!keep || (time !== undefined && Date.parse(time) < Date.now() - days * DAY_MS)) return undefined;
  const members = Object.entries({ ...content, reply }).flatMap(([name, value]): [string, Json][] =>
    value === undefined ? [] : [[name, secrets.withoutEchoes(secrets.removeFrom(name, value))]],
  );
  for (const [name, text] of Object.entries(redacted)) if (text) members.push([name, text]);
  if (members.length === 0) return undefined;
  return {
    ...Object.fromEntries(members.map(([name, value]) => [name, cut(value, LIMITS.keptContentLength)])),
    salt: newSalt(),
  };
}

export interface Redacted {
  prepared: Prepared;
  /** The whole redacted input, in canonical form. */
  inputText: string | undefined;
  /** Not redacted. */
  commands: ShellActions;
}

export function redact(
  event: Event,
  settings: Settings,
  { secrets: known, deadline }: Omit<Job, keyof Payload> = {},
): Redacted {
  const { config, name, usualName } = settings;
  const secrets = new EventSecrets(settings, known);
  const input = ifPresent(event.input, (value) => secrets.removeFrom("input", value));
  const inInput = event.role === "start" ? secrets.values : undefined;
  const output = ifPresent(event.output, (value) => secrets.removeFrom("output", value));
  const error = ifPresent(event.error, (text) => secrets.withoutEchoes(secrets.removeFromText("error", text)));
  const prompt = ifPresent(event.prompt, (text) => secrets.removeFromText("prompt", text));
  const cwd = ifPresent(event.cwd, (text) => cutText(secrets.removeFromText("cwd", text)));
  const context = ifPresent(event.context, (members) =>
    Object.entries(members).map(([key, value = null]) => [key, cut(secrets.removeFrom(key, value))]),
  );

  const commands = new ShellActions(surroundingsOf(settings, event.cwd), deadline);
  const writes = writeScopeOf(event, commands);
  const printed = writes?.check && keptOutput(secrets.withoutEchoes([output ?? null, error ?? null]));
  const texts = { prompt: event.role === "prompt" ? prompt : undefined, output: printed };
  const content = contentOf(event, texts, secrets, config.content);

  const salt = newSalt();
  const digest = (value: Json): string => saltedDigest(salt, canonical(value));
  const inputText = ifPresent(input, canonical);
  const inputKey = event.tool === undefined ? undefined : ifPresent(inputText, settings.fingerprint);
  const kinds = event.actions && [...new Set(event.actions.map(({ kind }) => kind))];
  const storedKey = event.callId === undefined || kinds?.includes("mcp") ? inputKey : undefined;
  const keepsWhole = event.tool !== undefined && isNamedIn(config.details.keep_content, event.tool);
  const { sightings } = secrets;
  const hasDetails = [input, output, error, prompt, context, cwd, content].some((part) => part !== undefined);

  const prepared: Prepared = {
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
    onlyIf: event.onlyIf,
    closesCalls: event.closesCalls,
    awaitsVerdict: event.awaitsVerdict,
    inTranscript: event.inTranscript,
    facts: Object.assign({}, event.facts, {
      actions: kinds,
      agent_id: ifPresent(event.facts?.agent_id, name),
      agent_type: ifPresent(event.facts?.agent_type, name),
      mcp:
        event.channel === "mcp" ? ifPresent(event.facts?.mcp, (facts) => fitToSign(facts, settings)) : event.facts?.mcp,
      secrets: sightings?.length,
    }),
    actionType: actionTypeOf(event),
    parametersHash: ifPresent(inputText, (text) => saltedDigest(salt, text)),
    responseHash: ifPresent(output === undefined ? error : output, digest),
    promptHash: ifPresent(prompt, digest),
    inputKey,
    secrets: inInput,
    promptStart: event.role === "prompt" ? prompt?.slice(0, LIMITS.keptArgumentLength) : undefined,
    folder: event.cwd,
    writes,
    content,
    details: hasDetails
      ? {
          actions: keptActions(event, input, settings),
          context: ifPresent(context, Object.fromEntries),
          cwd,
          error: ifPresent(error, keptError),
          hosts: undefined,
          input: ifPresent(input, (value) => keptInput(event, value, keepsWhole)),
          marks: storedKey || sightings ? { input: storedKey, secrets: sightings } : undefined,
          output: keepsWhole
            ? ifPresent(output, (value) => cut(secrets.withoutEchoes(value), LIMITS.keptValueLength))
            : undefined,
          permission_mode: ifPresent(event.permissionMode, (mode) => cutText(name(mode))),
          salt,
        }
      : undefined,
  };
  return { prepared, inputText, commands };
}
