import { PASSWORD_IN_OTHER_LANGUAGES } from "./hint-table.ts";
import type { Place } from "./places.ts";
import { looksRandom } from "./randomness.ts";

/** Secrets in source code, SQL, files of settings, logs and prose. */
export const TEXT_PLACES: readonly Place[] = [
  // The secret key that follows its id, as in the file that AWS has its users download.
  {
    anchors: ["AKIA", "ASIA"],
    pattern: /A[KS]IA[A-Z\d]{16}(?:[\s,:;|"']|\\+[nrt"]){1,40}([A-Za-z\d+/]{40})(?![\w+/=])/y,
    kind: "aws-secret-key",
    confidence: "possible",
  },
  {
    anchors: ["response="],
    pattern: /(?<=, ?)response=\\{0,7}"(\w{32,64})/y,
    kind: "authorization",
    confidence: "possible",
  },
  {
    anchors: ['"AUTH" "'],
    pattern: /"AUTH" (?:"\w{1,64}" (?="))?/y,
    kind: "password",
  },
  // A line of `.pgpass`.
  {
    anchors: [":*:", ":543", ":6432:", ":6543:", ":15432:", ":25060:", ":26257:"],
    pattern:
      /(?<=(?:^|[\s"'→+]|\\n)[\w.*-]{1,128}):(?:\d{4,5}|\*):[A-Za-z_*][\w-]{0,63}:[A-Za-z_*][\w.@-]{0,63}:(?!\*)((?:[^\s"'\\]|\\{1,2}:){1,128})(?=[\r\n"'\\]|$)/y,
    kind: "password",
  },
  { anchors: ["bearer "], pattern: /bearer ([\w.~+/-]{16}[\w.~+/-]*={0,2})/iy, kind: "token", confidence: "possible" },
  {
    anchors: ["identified "],
    pattern:
      /(?<=\b(?:user|to|exists) \S{1,128} |["'])identified (?:with \w{1,40} )?by (?:password )?(?!`)(?:([a-z]\w{0,32}\d[\w#$!@*]{0,32})(?=[\s;]|$))?/iy,
    kind: "password",
  },
  { anchors: ["password for "], pattern: /password for \S{1,128} ?= ?/iy, kind: "password" },
  {
    anchors: ["auth=(", "auth = (", "BasicAuth(", "Credential(", "Credentials(", ".login(", "WiFi.begin("],
    pattern: /[\w.= ]{5,11}\( ?(?:\\{0,7}["'][^"'\n]{0,128}["']|[\w.]{1,40}), ?/y,
    kind: "password",
  },
  {
    anchors: ["Basic "],
    pattern: /Basic ((?=[a-z]*[A-Z\d])[A-Za-z\d+/]{16,512}={0,2})(?=[\s"'\\]|$)/y,
    kind: "authorization",
    confidence: "possible",
  },
  {
    anchors: PASSWORD_IN_OTHER_LANGUAGES,
    pattern: /[^:=\n]{4,13}?(?: (?:es|é|est|is)| ?[:=]) ?\\{0,7}["'`]?([^\s"'`\\]{5,128}[^\s"'`\\.,;)])/y,
    kind: "password",
    confidence: "likely",
  },
  // Google shows the password for an app in four groups.
  {
    anchors: ["password ", "password:", 'password="', "pass: ", 'pass="'],
    pattern:
      /pass(?:word)?(?: is|\\{0,7}["']? ?[:=]|(?<=app password)) ?\\{0,7}["'`]?([a-z\d]{4}(?: [a-z\d]{4}){3})\b/iy,
    kind: "password",
    accepts: (value) => looksRandom(value.replaceAll(" ", "")),
  },
  {
    anchors: ["PIN ", "PIN:", "PIN=", "OTP ", "OTP:", "verification code"],
    pattern:
      /(?<!\w)(?:PIN|OTP|[vV]erification)(?: code)?(?:(?: (?:for|of|on) [a-zA-Z -]{1,60})? is|:| ?=)? ?["']?(\d{4,8}|\d{3}-\d{3}-\d{3})(?!\w|[.-]\w)/y,
    kind: "password",
  },
  {
    anchors: ["password from "],
    pattern: /(?<=(?:chang|rotat|updat|reset)[\w ]{1,40})password from ([a-z]{4,24})(?= to \[REDACTED:)/iy,
    kind: "password",
  },
  // A key that is written as an array of bytes.
  {
    anchors: ["key[", "key = [", "key = {", "key: [", "secret["],
    pattern:
      /(?<!pub\w{0,8})[a-z]{3,6}[\w :;[\]]{1,24}= ?[[{]\s{0,40}((?:0x[\da-f]{2},\s{0,40}){15,127}0x[\da-f]{2})/iy,
    kind: "secret",
    accepts: (bytes) => new Set(bytes.split(",")).size > 8,
  },
  // Beside a user's name, a bare `key` is that user's credential.
  {
    anchors: ['"key":'],
    pattern: /"key": ?"(?<="user(?:name)?": ?"[^"]{1,64}",\s{0,16}"key": ?")(\w{16,128})/y,
    kind: "api-key",
    confidence: "possible",
  },
  {
    anchors: [" on >"],
    pattern: / on >(?<=(?:\buser|SETUSER) \S{1,64} on >)([^\s"'\\]{1,128})/iy,
    kind: "password",
  },
  // Vault and Consul give a secret the name of an id.
  {
    anchors: ["secret_id", "SecretID"],
    pattern: /(?:secret_id|SECRET_ID|SecretID)[\\"' \t:=]{1,40}([\da-f]{8}-[\da-f-]{27})/y,
    kind: "secret",
  },
];
