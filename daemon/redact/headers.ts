import { readBare } from "./literals.ts";
import { isDescriptive, type SecretName, secretName } from "./names.ts";
import { looksOpaque } from "./randomness.ts";
import { ESCAPES, type Rule, type Scan } from "./scan.ts";
import { isPlaceholder, isSecret } from "./secret-values.ts";
import { withWrappedLines } from "./wrapped-lines.ts";

const OPENING = String.raw`(?:\[\s{0,40})?(?:${ESCAPES}["'\x60])?`;
const HEADER_ENDS = /["'\\\r\n]|$/y;
const BEARER = new RegExp(`${OPENING}(?:bearer|basic) `, "iy");
const SCHEME = new RegExp(
  `${OPENING}(?=[\\w-]{3,22}[ \\t])(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|oauth|ssws|dpop|splunk|sharedkey|aws|[a-z]{1,16}-?(?:token|key))[ \\t]{1,8}(?![\\w-]{1,40}=[^=\\s"'\\\\]|[\\w-]{1,40}=\\\\*"\\w)`,
  "iy",
);

/** Masks the credential after `Bearer`, `Basic` and the like. Returns nothing if the value has no such scheme. */
export function readAuthorization(scan: Scan, at: number, name: SecretName): number | undefined {
  // In `PASSWORD=monkey make`, the word that ends in "key" is no scheme.
  const start = name.kind === "password" && !scan.has(BEARER, at) ? at : scan.skip(SCHEME, at);
  if (start === at) return undefined;
  const literal = readBare(scan, start, false);
  if (!literal) return at;
  const isWord = /^[A-Za-z]?[a-z]{1,13}[.:]?$/.test(literal.value) && !scan.has(HEADER_ENDS, literal.end);
  const confidence = name.kind === "authorization" && !isWord && literal.value.length > 5 ? "certain" : "likely";
  if (!isSecret(literal.value, name, confidence)) return at;
  const { end, value } = withWrappedLines(scan, literal, false);
  scan.add(start, end, name.kind, value);
  return end;
}

const COOKIES_OPENING = new RegExp(OPENING, "y");
const COOKIE =
  /([\w.$%-]{1,128})=(?:\\{0,63}"(?=[\w+/=.:|-]{1,4096}\\{0,63}"))?((?:[^\s;,"'\\`&|<>(){}]|\|(?=\d|\w{20})){0,8192})/y;
const NEXT_COOKIE = /(?:\\{0,63}")?;[ \t]?(?:(?:Secure|HttpOnly|Partitioned); ?){0,3}/y;
const LONE_COOKIE: SecretName = { kind: "cookie", confidence: "possible", plain: "cookie" };
const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority|version)$/i;

function isSecretCookie(name: string, value: string): boolean {
  if (ATTRIBUTE.test(name) || isPlaceholder(value)) return false;
  return looksOpaque(value) || value.length >= 16 || /sess|sid/i.test(name) || secretName(name) !== null;
}

/** Masks the values of a cookie header, and keeps the names, the attributes and plain settings such as `lang=en`. */
export function readCookies(scan: Scan, at: number, mayBeNameless: boolean): number | undefined {
  let position = scan.skip(COOKIES_OPENING, at);
  const first = position;
  for (let match = scan.match(COOKIE, position); match; match = scan.match(COOKIE, position)) {
    const [whole, name = "", value = ""] = match;
    const end = position + whole.length;
    // Base64 that ends in `=` is a value with no name.
    if (/^=?$/.test(value) && position === first) break;
    if (isSecretCookie(name, value) && scan.text[end] !== "(") scan.add(end - value.length, end, "cookie");
    position = scan.skip(NEXT_COOKIE, end);
    if (position === end) return end;
  }
  if (position > first) return position;
  const lone = mayBeNameless && readBare(scan, first, false);
  if (!lone || !isSecret(lone.value, LONE_COOKIE)) return undefined;
  scan.add(lone.start, lone.end, "cookie");
  return lone.end;
}

const LIST_OPENING = /headers\\{0,7}["']? ?[=:] ?\\{0,7}["']?/iy;
const LISTED_HEADER = /([\w-]{1,64})=([^\s,;"'\\]{0,4096}),? ?/y;
const HEADER_VALUE: SecretName = { kind: "token", confidence: "possible", plain: "" };

/** `OTEL_EXPORTER_OTLP_HEADERS=x-team=…,x-dataset=web`: a vendor may give the header for its key any name. */
export const HEADER_LIST_RULE: Rule = {
  anchors: ["_headers", ".headers="],
  read(scan, at) {
    let position = scan.skip(LIST_OPENING, at + 1);
    if (position === at + 1) return at;
    for (let match = scan.match(LISTED_HEADER, position); match; match = scan.match(LISTED_HEADER, position)) {
      const [whole, header = "", value = ""] = match;
      const start = position + header.length + 1;
      if (!isDescriptive(header) && isSecret(value, HEADER_VALUE)) scan.add(start, start + value.length, "token");
      position += whole.length;
    }
    return position;
  },
};
