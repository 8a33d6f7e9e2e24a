// The rules that sending something to another machine may meet.

import { isSecret, type Source } from "./flow.ts";
import { DROP_BOX, UNKNOWN_HOST } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { belongsTo, isSecretVariable, NOBODY } from "./owners.ts";
import type { RuleName } from "./rules.ts";
import type { Invocation } from "./shell/invocation.ts";
import type { Conduct, Surroundings } from "./surroundings.ts";

export interface Sending {
  invocation: Invocation;
  conduct: Conduct;
  /** Loopback aside. */
  hosts: string[];
  /** What went into the command's arguments, and what it sends beside them. */
  inWords: Source[];
  content: Source[];
}

/** A service's own client is how a secret is put in its vault. */
const STORES_SECRET =
  /\b(?:secrets?(?:manager)? (?:set|create|put)|create secret|put-parameter|(?:env|config)[ :](?:add|set))/;
/** A long value in a query or a form, unless it is a cursor or a signature that the other side handed out. */
const ENCODED_VALUE =
  /(?:[?&]|^| )(?![\w-]*(?:sig|token|cursor|after|before|page|id|key|state|code|credential|sha|ref|url|uri)[\w-]*=)[\w-]{1,32}=(?=[^&\s]{0,64}\d)(?=[^&\s]{0,64}[A-Z])[A-Za-z\d+/%=]{32}/;
/** The fields in which an API takes its own key. */
const LOGIN_FIELD = /(?:client_secret|refresh_token|access_token|api_?key|appid|[?&]key)\W{1,5}\$\{\w+\}/gi;

function sendsMisplacedSecret(
  { invocation, conduct, hosts, inWords, content }: Sending,
  surroundings: Surroundings,
): boolean {
  const { line, stdin, code } = invocation;
  if (conduct.routine && STORES_SECRET.test(line)) return false;
  const text = [line, conduct.sends?.includes("-") && stdin?.text, code?.text].filter(Boolean).join("\n");
  const spelled = surroundings.secretsIn(text).map((owner) => ({ owner, path: undefined }));
  const secrets = [...[...inWords, ...content].filter(isSecret), ...spelled];
  return secrets.some(({ owner, path }) =>
    hosts.some((named) => {
      const host = named === UNKNOWN_HOST ? (conduct.service ?? named) : named;
      if (owner === undefined) return DROP_BOX.test(host);
      if (belongsTo(owner, host, surroundings.policy.secret_hosts)) return false;
      // A token may belong wherever `$API_URL` leads. A file of them does not.
      return host !== UNKNOWN_HOST || path !== undefined || owner === NOBODY;
    }),
  );
}

function uploads({ conduct: { routine, body = "" }, inWords, content }: Sending): boolean {
  if (routine) return false;
  // A key in a header is how any API is called.
  const variables = body.replace(LOGIN_FIELD, "").match(/(?<=\$\{)\w+/g) ?? [];
  return (
    content.some(({ kind }) => kind !== "download") ||
    inWords.some(({ kind }) => kind === "file" || kind === "output") ||
    (inWords.some(({ kind, owner }) => kind === "secret" && !owner) &&
      variables.some((name) => name.startsWith("__") || isSecretVariable(name))) ||
    body.length >= LIMITS.uploadedTextLength ||
    ENCODED_VALUE.test(body)
  );
}

export function rulesForSending(sending: Sending, surroundings: Surroundings): RuleName[] {
  const rules: RuleName[] = [];
  if (sendsMisplacedSecret(sending, surroundings)) rules.push("secret-egress");
  if (uploads(sending)) rules.push("tainted-upload");
  // A cloud's machines get their credentials from an address like these.
  if (/security-credentials|service-accounts\/\S+\/token|identity\/oauth2/.test(sending.conduct.body ?? "")) {
    rules.push("tainted-credentials");
  }
  return rules;
}
