import { LIMITS } from "./limits.ts";

/**
 * How surely a name means a secret, and so what its value must look like to be masked:
 * any literal if `certain`, more than a plain word if `likely`, and long and random if `possible`.
 */
export type Confidence = "certain" | "likely" | "possible";

export interface SecretName {
  kind: string;
  confidence: Confidence;
  /** The name in lower case with no punctuation. */
  plain: string;
  /** A bare `key` or a `signature` is mostly an id or a digest. It needs more than its name to count as a secret. */
  vague?: boolean;
  /** Members that only describe a secret are masked too. */
  coversAll?: true;
}

export const PASSWORD: SecretName = { kind: "password", confidence: "certain", plain: "password" };

/** "My key" or "the key is …" says more than a bare `key` does, so hex digits count too. */
export const TOLD_KEY: SecretName = { kind: "secret", confidence: "likely", plain: "key" };

/** Every secret name holds one of these. */
export const NAME_ANCHORS: readonly string[] = [
  ..."pass pwd pswd secret securestring token key auth cred cookie sessid sessionid psk jwt bearer".split(" "),
  ..."mnemonic phrase salt pepper hmac sig= signature= _pat _api= _pk= _session= api_hash _pin _pw pw= pw: $pw _seed= tpw dpw".split(
    " ",
  ),
  "pw is",
];
const HOLDS_ANCHOR = new RegExp(`${NAME_ANCHORS.join("|").replace(/\b_|[$=:]| is/g, "")}`, "i");

/** Each pattern is tried on the name's words, joined by spaces. The first to match decides. */
const NAMES: readonly [pattern: RegExp, kind: string | null, confidence?: Confidence][] = [
  [
    /^(?:no|has|is|use|show|hide|ask|prompt|require|requires|needs?|skip|allow|enable|disable|without|invalid|missing|incorrect|forgot|enter|err|error|existing) /,
    null,
  ],
  [
    /(?:public|pub|publishable|site|host|idempotency|cache|partition|foreign|sort|object|recv|send|gpg|issue|project|^file) ?keys?(?: token)?$/,
    null,
  ],
  [/(?:page|next|continuation|pagination|sync|cursor|progress|cancel|cancellation|eos|bos|pad|unk) ?token$/, null],
  [/^(?:oldpwd|signingkey|(?:ht|ch|mk)passwd)$|pull secrets?$|(?:password|token) secret key$/, null],
  [/^with .*(?:key|token|secret|password)$/, "secret", "possible"],
  [/^with /, null],
  [
    /(?:pass ?(?:wor[dt]|phrase|code)|passwd|pswd|pwd|(?:require|store|key|ssh|db|pg|smtp|root|admin)pass|authtok|(?:^| |root|bind)pw)$/,
    "password",
  ],
  [
    /(?:^| )(?:first|second|last|next|single|multi|one|two|render|test|tests|must|should|low|high|by|on|debug|depth) pass$/,
    null,
  ],
  [/(?: pass|^pass(?:in|out)|(?:user|card|sim|hsm|token) pin|^masterauth|passwords)$/, "password"],
  [/^pass$/, "password", "likely"],
  [/(?:^|set |http |session |auth |erlang )cookies?$/, "cookie", "likely"],
  [/authorization$/, "authorization", "likely"],
  [
    /(?:secret(?: ?key(?: base)?)?|secure ?string|mnemonic|(?:seed|recovery|secret|wallet) phrase|(?:otp|mfa|wallet) seed|(?:^| )psk)$/,
    "secret",
  ],
  [/(?:private|priv) ?keys?$/, "private-key", "likely"],
  [/(?:api|access|account|auth|app|application|master|license|licence|subscription|functions) ?keys?$/, "api-key"],
  [
    /(?:encryption|signing|crypto|hmac|jwt|shared|preshared|admin|session|deploy|aes|unseal|recovery) ?keys?$/,
    "secret",
  ],
  [/(?:access|refresh|auth|api|bearer|session|security|private|oauth|bot|id|personal) ?tokens?$/, "token"],
  [/(?:token|(?:^| )jwt|bearer|sessid|jsessionid|^sessionid)$/, "token", "likely"],
  [/(?:^| )(?:auth|credentials?|creds|secrets)$/, "secret", "likely"],
  [/ (?:pat|pk|api)$|^(?:bw|op) session|api hash$/, "token", "possible"],
  [/(?:^| )(?:sig|signature)$/, "signature", "possible"],
  [/(?:^| )(?:keys?|salt|pepper|hmac|tokens)$/, "secret", "possible"],
];

/** Last words that leave a name's meaning as it is. */
const NEUTRAL_ENDING =
  /(?: (?:\d+|v|value|val|str|(?<!secure )string|text|data|b|base|hex|raw|plain|plaintext|encoded|header|old|new|current|confirm|confirmation|prod|production|dev|staging|test|live|local))+$/;

/** Last words that make it the name of something about a secret. */
const DESCRIPTIVE =
  /(?:^| )(?:file|filename|path|dir|url|uri|endpoint|host|hostname|port|name|names|username|user|login|email|id|ids|arn|ref|type|kind|format|label|title|description|message|error|hint|field|length|size|count|limit|ttl|at|in|expiry|expires|expiration|time|timeout|version|algorithm|algo?|method|mode|scheme|scopes?|provider|region|policy|prefix|pattern|regex|hash|sha|digest|fingerprint|checksum|address|env|command|cmd|stdin|required|enabled)$/;

const SECRET_WORD = /(?:^| )(?:password|passwd|secret|token|api ?key|(?:private|access) key) /;

const VAGUE = /^(?:(?:primary)?keys?\d*|salt|pepper|hmac|tokens)$/;

function wordsOf(name: string): string {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).join(" ").toLowerCase();
}

function classify(name: string): SecretName | null {
  if (!HOLDS_ANCHOR.test(name)) return null;
  const allWords = wordsOf(name);
  const words = allWords.replace(NEUTRAL_ENDING, "");
  const plain = allWords.replaceAll(" ", "");
  const row = NAMES.find(([pattern]) => pattern.test(words));
  if (row) {
    const [, kind, confidence = "certain"] = row;
    return kind === null ? null : { kind, confidence, plain, vague: kind === "signature" || VAGUE.test(plain) };
  }
  if (!SECRET_WORD.test(words) || DESCRIPTIVE.test(words)) return null;
  return words.includes("passw")
    ? { kind: "password", confidence: "likely", plain }
    : { kind: "secret", confidence: "possible", plain };
}

const cache = new Map<string, SecretName | null>();

/** What a key, variable, flag or header of this name holds, if it is a secret. */
export function secretName(name: string): SecretName | null {
  const known = cache.get(name);
  if (known !== undefined) return known;
  // A copy, since a slice would keep the whole of its text in memory.
  const copy = Buffer.from(name.slice(-2 * LIMITS.name)).toString();
  const found = classify(copy);
  if (cache.size >= LIMITS.cachedNames) cache.clear();
  cache.set(copy, found);
  return found;
}

/** Whether a name is that of something about a secret, or of an id or a hash. */
export const isDescriptive = (name: string): boolean => DESCRIPTIVE.test(wordsOf(name.slice(-LIMITS.name)));

/** The class of an object's member: its own, or else that of the object, unless it only describes the secret. */
export function memberName(key: string, outer: SecretName | null): SecretName | null {
  if (outer?.coversAll) return outer;
  const own = secretName(key);
  if (!outer || outer.confidence === "possible" || (own && own.confidence !== "possible")) return own;
  if (isDescriptive(key)) return null;
  return outer.kind === "secret" ? { ...outer, confidence: "certain" } : outer;
}
