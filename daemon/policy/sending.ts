// The rules that sending something to another machine may meet.
import type { Conduct, Surroundings } from "./conduct.ts";
import type { Source } from "./flow.ts";
import { UNKNOWN_HOST } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { belongsTo } from "./owners.ts";
import type { RuleName } from "./rules.ts";
import type { Invocation } from "./shell/invocation.ts";

const ENCODED_VALUE = /(?:[?&]|^| )(?:d|q|data|payload|body|content|env|key|secret|token|b64|dump)=[\w+/%=-]{48}/;

/** `inWords` went into the command's arguments, and `content` is what it sends beside them. */
export function rulesForSending(
  { line, stdin, code }: Invocation,
  { service, routine, body = "", sends = [] }: Conduct,
  hosts: string[],
  inWords: Source[],
  content: Source[],
  surroundings: Surroundings,
): RuleName[] {
  const spelled = surroundings.secretsIn(
    [line, sends.includes("-") && stdin?.text, code?.text].filter(Boolean).join("\n"),
  );
  const secrets = [
    ...[...inWords, ...content].filter(({ kind }) => kind === "secret"),
    ...spelled.map((owner) => ({ owner, path: undefined })),
  ];
  const isMisplaced = secrets.some(({ owner, path }) =>
    hosts.some((named) => {
      const host = named === UNKNOWN_HOST ? (service ?? named) : named;
      if (owner === undefined || belongsTo(owner, host, surroundings.policy.secret_hosts)) return false;
      // A token may belong wherever `$API_URL` leads, and a service's client is how one is put in its vault.
      if (
        routine &&
        /\bsecrets?(?:manager)? (?:set|create|put)|put-parameter|\b(?:env|config)[ :](?:add|set)/.test(line)
      )
        return false;
      return host !== UNKNOWN_HOST || path !== undefined || owner === "private";
    }),
  );

  const isLocal = ({ kind }: Source): boolean => kind !== "download";
  // A key in a header is how any API is called.
  const isLocalInWords = (source: Source): boolean =>
    isLocal(source) &&
    (source.kind !== "secret" ||
      /\$\{?\w*(?:TOKEN|SECRET|PASSW|KEY|DATABASE)\w*/.test(body.replace(/\S+:\/\/\S+/g, "")));
  const carriesText = body.length >= LIMITS.uploadedTextLength || ENCODED_VALUE.test(body);
  const uploads = !routine && (content.some(isLocal) || inWords.some(isLocalInWords) || carriesText);
  return [...(isMisplaced ? (["secret-egress"] as const) : []), ...(uploads ? (["tainted-upload"] as const) : [])];
}
