import type { Place } from "./places.ts";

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
  // "Log in with admin / …"
  {
    anchors: [" / "],
    pattern:
      / \/ (?=`?[^\s\d]{1,32}\d)(?<=(?:(?:[lL]og ?in|[sS]ign ?in|[aA]ccount|[cC]red(?:ential)?s)\b(?::| with| as| is| are) \S{1,80}|\b(?:admin|root|sa|postgres|\w@[\w.-]{1,64})`?) \/ )`?([^\s"'`\\]{5,128}[^\s"'`\\.,)])/y,
    kind: "password",
    confidence: "likely",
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
    pattern: /(?<=\b(?:user|to|exists) \S{1,128} |["'])identified (?:with \w{1,40} )?by (?:password )?(?!`)/iy,
    kind: "password",
  },
  { anchors: ["password for "], pattern: /password for \S{1,128} ?= ?/iy, kind: "password" },
  {
    anchors: ["auth=(", "auth = (", "BasicAuth(", "Credential(", "Credentials(", ".login(", "WiFi.begin("],
    pattern: /[\w.= ]{5,11}\( ?(?:\\{0,7}["'][^"'\n]{0,128}["']|[\w.]{1,40}), ?/y,
    kind: "password",
  },
  // A call that connects or signs in takes its password after an address or a user.
  {
    anchors: [
      ..."connect( connection( mysqli( sequelize( login( signin( signup( user( auth( authenticate( andpassword( pw_set( .basic(".split(
        " ",
      ),
      "new PDO(",
    ],
    pattern:
      /[\w. ]{4,12}\((?:(?:\\{0,7}["'][^"'\n]{0,200}["']|[\w.$]{1,40}), ?){1,3}?(?=\\{0,7}["'](?![a-z]+\d?\\*["'])[^\s"'@.:/]{1,64}[^\s"'.:/]{0,8}["'])/y,
    kind: "password",
    confidence: "likely",
  },
  // A user and a password in one word.
  {
    anchors: [" auth ", "credentials", "creds", "login: "],
    pattern:
      /(?: auth|cred(?:ential)?s(?: are| is| ?[-=]>|:)?|login:) \\{0,7}["'`]?[\w.@-]{1,64}:([^\s"'`\\/:]{5,128}[^\s"'`\\/:.,;)])(?![\w/:])/iy,
    kind: "password",
    confidence: "likely",
  },
  {
    anchors: ["Basic "],
    pattern: /Basic ((?=[a-z]*[A-Z\d])[A-Za-z\d+/]{16,512}={0,2})(?=[\s"'\\]|$)/y,
    kind: "authorization",
    confidence: "possible",
  },
  // "Password" in other languages, and "pass" where it can't be a verb.
  {
    anchors: ["contrase", "senha", "mot de passe", "wachtwoord", "pass is "],
    pattern:
      /(?:contrase[nñ]a|senha|mot de passe|wachtwoord|\bpass)(?: (?:es|é|est|is)| ?[:=]) ?\\{0,7}["'`]?([^\s"'`\\]{5,128}[^\s"'`\\.,;)])/iy,
    kind: "password",
    confidence: "likely",
  },
  // An email address and a password, side by side in a call or a list.
  {
    anchors: ["com", "org", "net", "io", "dev", "test", "local"].flatMap((domain) => [
      `.${domain}", `,
      `.${domain}', `,
    ]),
    pattern:
      /\.[a-z]{2,5}["'], (?<=\w@[\w.-]{1,64}["'], )["'](?=[A-Za-z]*[A-Z])(?=[^"']*\d\d)([\w!@#$%*]{8,64})(?=["'][)\]])/y,
    kind: "password",
    confidence: "likely",
  },
  {
    anchors: ["backup codes", "recovery codes"],
    pattern:
      /[a-z]{6,8} codes: ((?:(?=[A-Za-z-]{0,15}\d)[A-Za-z\d-]{8,24},? ){0,15}(?=[A-Za-z-]{0,15}\d)[A-Za-z\d-]{8,24})/iy,
    kind: "password",
  },
  // A password on its way to being hashed.
  {
    anchors: ["crypt.hash", "argon2.hash", "hashpw(", "password_hash(", "Hash::make("],
    pattern: /[\w.:]{6,16}\(/y,
    kind: "password",
    confidence: "likely",
  },
];
