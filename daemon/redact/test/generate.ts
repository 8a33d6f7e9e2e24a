import fc from "fast-check";

export const LOWER = "abcdefghijklmnopqrstuvwxyz";
export const UPPER = LOWER.toUpperCase();
export const DIGITS = "0123456789";
export const ALNUM = LOWER + UPPER + DIGITS;

/** Evenly random text. fast-check's own strings lean towards repeats, which no credential does. */
export function generator(seed: number) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 1 });
  let state = numbers[0]! | 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const from = (set: string, length: number) =>
    Array.from({ length }, () => set[Math.floor(next() * set.length)]).join("");
  return {
    from,
    alnum: (length: number) => from(ALNUM, length),
    digits: (length: number) => from("123456789", 1) + from(DIGITS, length - 1),
    hex: (length: number) => from(`${DIGITS}abcdef`, length),
    base64: (length: number) => from(`${ALNUM}+/`, length),
    url64: (length: number) => from(`${ALNUM}-_`, length),
    password: (length = 18) => from(LOWER, 1) + from(DIGITS, 1) + from(UPPER, 1) + from(ALNUM, length - 3),
  };
}

const url64 = (text: string) => Buffer.from(text).toString("base64url");

/** Values in the shape of providers' tokens, with the kind that each must be given. */
export function tokens(seed: number): [kind: string, token: string][] {
  const r = generator(seed);
  const jwt = [url64('{"alg":"RS256"}'), url64(`{"sub":"${r.hex(20)}"}`), r.url64(86)].join(".");
  return [
    ["aws-access-key-id", `AKIA${r.from(`${UPPER}234567`, 16)}`],
    ["aws-session-token", `IQoJb3JpZ2lu${r.base64(700)}==`],
    ["aws-bedrock-key", `ABSK${r.base64(127)}=`],
    ["azure-client-secret", `${r.alnum(3)}8Q~${r.from(`${ALNUM}~_-`, 34)}`],
    ["azure-key", `${r.alnum(52)}JQQJ99BA${r.alnum(16)}AZDO${r.alnum(4)}`],
    ["azure-key", `${r.base64(76)}+ASt${r.base64(6)}==`],
    ["azure-key", `${r.base64(33)}+ASb${r.base64(6)}=`],
    ["azure-key", `${r.url64(44)}AzFu${r.url64(6)}==`],
    ["google-api-key", `AIza${r.url64(35)}`],
    ["google-client-secret", `GOCSPX-${r.url64(28)}`],
    ["google-access-token", `ya29.a0${r.url64(180)}`],
    ["google-refresh-token", `1//0${r.url64(99)}`],
    ["github-token", `ghp_${r.alnum(36)}`],
    ["github-token", `ghr_${r.alnum(76)}`],
    ["github-token", `ghs_${r.digits(6)}_${jwt}`],
    ["github-token", `github_pat_${r.alnum(22)}_${r.alnum(59)}`],
    ["gitlab-token", `glpat-${r.url64(50)}.01.${r.from(LOWER + DIGITS, 9)}`],
    ["gitlab-token", `glrt-${r.url64(20)}`],
    ["slack-token", `xoxb-${r.digits(12)}-${r.digits(13)}-${r.alnum(24)}`],
    ["slack-token", `xapp-1-A${r.from(UPPER, 10)}-${r.digits(13)}-${r.hex(64)}`],
    ["slack-token", `xoxe.xoxp-1-${r.alnum(160)}`],
    ["stripe-key", `rk_test_${r.alnum(99)}`],
    ["openai-key", `sk-proj-${r.url64(156)}`],
    ["openai-key", `sk-${r.alnum(48)}`],
    ["anthropic-key", `sk-ant-oat01-${r.url64(95)}`],
    ["hugging-face-token", `hf_${r.from(LOWER + UPPER, 34)}`],
    ["npm-token", `npm_${r.alnum(36)}`],
    ["pypi-token", `pypi-${url64("\x02\x01\x0dtest.pypi.org")}${r.url64(140)}`],
    ["sendgrid-key", `SG.${r.url64(22)}.${r.url64(43)}`],
    ["resend-key", `re_${r.alnum(8)}_${r.alnum(24)}`],
    ["vercel-token", `vck_${r.alnum(56)}`],
    ["api-key", `sk_${r.hex(48)}`],
    ["telegram-token", `${r.digits(10)}:AA${r.url64(33)}`],
    ["vault-token", `hvs.${r.url64(90)}`],
    ["private-key", `AGE-SECRET-KEY-1${r.from(UPPER + DIGITS, 58)}`],
    ["private-key", btoa(`${fence("BEGIN", "RSA PRIVATE KEY")}\n${r.base64(200)}`)],
    ["jwt", jwt],
    ["jwt", [url64('{"alg":"dir","enc":"A256GCM"}'), "", r.url64(16), r.url64(90), r.url64(22)].join(".")],
  ];
}

export const fence = (edge: string, label: string) => `-----${edge} ${label}-----`;

/** The text as a JSON document holds it, nested this many times. */
export const nested = (text: string, depth: number): string =>
  depth === 0 ? text : JSON.stringify({ before: 1, out: nested(text, depth - 1), after: "it's" });
