import { percentDecoded } from "./encodings.ts";
import { LIMITS } from "./limits.ts";
import { readQuoted } from "./literals.ts";
import type { Confidence, SecretName } from "./names.ts";
import { type Rule, sticky } from "./scan.ts";
import { isSecret } from "./secret-values.ts";
import { lengthBeforeCommand } from "./shell.ts";

/** A place that holds a secret by its form, with no name to tell. */
interface Place {
  anchors: readonly string[];
  /**
   * Tried at the anchor. Group 1 is the secret, and group 2 whatever the match has after it.
   * With no group, the match leads up to a quoted secret.
   */
  pattern: RegExp;
  kind: string;
  confidence?: Confidence;
  /** The place is before the `@` of an address. Most addresses have none, and are spared the pattern. */
  beforeAt?: true;
}

/** Regex source: a command that reads a secret from its standard input. */
const READS_SECRET = String.raw`(?:sudo (?:-\w )?-\w?S|(?<![\w./-])(?:chpasswd|passwd|kinit|cryptsetup|login|pass insert|secret-tool store)\b|\bsecrets?[ :](?:versions )?(?:put|set|add|create)|\benv add (?!\w*(?:ENV|URL|HOST|NAME|REGION|LEVEL|VERSION)\b)|--(?:\w{1,20}-stdin|with-token|passphrase-fd))`;

const PLACES: readonly Place[] = [
  // A password may hold a raw `@`, `/` or `#`. Digits before a slash are a port.
  {
    anchors: ["://"],
    pattern:
      /:\/\/[^\s:/"'\\<>[?#]*:(?!\d{1,5}[/?#,;)]|\$\{?\w{1,40}\}?\/|\/\/)([^\s"'\\/]{0,3072}[^\s"'\\/]|[^\s"'\\@]{1,128})(@)(?=[\w[$/{%<]|$)/y,
    kind: "password",
    beforeAt: true,
  },
  {
    anchors: ["://"],
    pattern: /:\/\/([\w-]{20}[\w-]{0,236})((?::(?:x-oauth-basic)?)?@)/y,
    beforeAt: true,
    kind: "token",
    confidence: "possible",
  },
  { anchors: ["@tcp(", "@unix("], pattern: /(?<=\w:([^\s:"'\\]{1,128}))(@)/y, kind: "password" },
  {
    anchors: ["oracle:thin:", "sqlplus "],
    pattern: /\w{6,7}(?::thin:| (?:-\w )?)\w{1,64}\/([^\s"'\\@]{1,128})/y,
    kind: "password",
  },
  // The secret key that follows its id, as in the file that AWS has its users download.
  {
    anchors: ["AKIA", "ASIA"],
    pattern: /A[KS]IA[A-Z\d]{16}(?:[\s,:;|"']|\\+[nrt"]){1,40}([A-Za-z\d+/]{40})(?![\w+/=])/y,
    kind: "aws-secret-key",
    confidence: "possible",
  },
  {
    anchors: ["?code=", "&code=", "?session=", "&session=", "?appid=", "&appid="],
    pattern: /[?&]\w{4,7}=([\w%./~-]{20,2048})/y,
    kind: "token",
    confidence: "possible",
  },
  {
    anchors: [" -b "],
    pattern: / -b \\{0,7}["']?[\w.-]{1,64}=([\w%.+/=:-]{1,4096})/y,
    kind: "cookie",
    confidence: "likely",
  },
  {
    anchors: ["response="],
    pattern: /(?<=, ?)response=\\{0,7}"(\w{32,64})/y,
    kind: "authorization",
    confidence: "possible",
  },
  // `wandb login …`, `cargo login …`, `-Dsonar.login=…`. A user's name could stand here too.
  {
    anchors: ["login ", ".login="],
    pattern:
      /(?:(?<=\w )login (?:--(?:relogin|verify|cloud) )?|\.login=)\\{0,7}["']?((?:\w\.)?\w[\w+=-]{11,4096})(?=[\s"'\\;&|]|$)/y,
    kind: "token",
    confidence: "likely",
  },
  // "Log in with admin / …"
  {
    anchors: [" / "],
    pattern:
      / \/ (?=`?[^\s\d]{1,32}\d)(?<=(?:[lL]og ?in|[sS]ign ?in|[aA]ccount|[cC]red(?:ential)?s)\b(?::| with| as| is| are) \S{1,80} \/ )`?([^\s"'`\\]{5,128}[^\s"'`\\.,)])/y,
    kind: "password",
    confidence: "likely",
  },
  {
    anchors: ["net user "],
    pattern: /net user \w{1,64} ([^\s"'\\/*]{1,128})/y,
    kind: "password",
    confidence: "likely",
  },
  // A key that is part of an address: right after the API's version, or at the end of a webhook or an RPC endpoint.
  {
    anchors: Array.from("123456", (version) => `/v${version}/`),
    pattern: /\/v\d\/([\w-]{16}[\w-]{0,112})(?=[\s"'`\\?),;/]|$)(?<![\da-f]{4}-[\da-f]{12})/y,
    kind: "token",
    confidence: "possible",
  },
  {
    anchors: [
      "hook/",
      "hooks/",
      "hook.site",
      "hooks.",
      "hook_url",
      "hookurl",
      "hook=",
      "rpc",
      "quiknode",
      "hc-ping",
      "heartbeat",
      "/deploy/",
    ],
    pattern:
      /(?:hooks?|rpc|quiknode|hc-ping|heartbeat|\/deploy)(?![a-z])(?:(?<=:\/\/[\w./-]{1,128})|\w{0,24}\\{0,7}["']? ?[=:] ?\\{0,7}["']?(?:http|ws)s?:\/\/)[\w./:@-]{0,200}\/(?<!\/(?:commit|blob|tree|tx|address|block|runs|deliveries)\/)(?![a-z]{2,4}_)([\w-]{10,256})(?=\/?(?:[\s"'`\\?),;]|$))/iy,
    kind: "webhook",
    confidence: "possible",
  },
  // A header of a vendor's own that a request is given.
  {
    anchors: ["-H '", '-H "', "-H \\", "--header"],
    pattern:
      /(?:-H|--header) \\{0,7}["']x-[\w-]{1,64}(?<!id|trace|hash|sha256|md5|nonce|version|delivery|idempotency-key): ?([\w.+/=-]{16,4096})/iy,
    kind: "token",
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
    pattern: /(?<=\b(?:user|to|exists) \S{1,128} )identified (?:with \w{1,40} )?by (?:password )?(?!`)/iy,
    kind: "password",
  },
  { anchors: ["password for "], pattern: /password for \S{1,128} ?= ?/iy, kind: "password" },
  { anchors: ["ConvertTo-Sec"], pattern: /ConvertTo-SecureString (?:-String )?/iy, kind: "password" },
  {
    anchors: ["auth=(", "auth = (", "BasicAuth(", "Credential(", "Credentials(", ".login(", "WiFi.begin("],
    pattern: /[\w.= ]{5,11}\( ?(?:\\{0,7}["'][^"'\n]{0,128}["']|[\w.]{1,40}), ?/y,
    kind: "password",
  },
  // A call that connects or signs in takes its password after an address or a user.
  {
    anchors: [
      ..."connect( connection( mysqli( sequelize( login( signin( signup( user( authenticate( andpassword(".split(" "),
      "new PDO(",
    ],
    pattern:
      /[\w ]{4,12}\((?:(?:\\{0,7}["'][^"'\n]{0,200}["']|[\w.$]{1,40}), ?){1,3}?(?=\\{0,7}["'](?![a-z]+\d?\\*["'])[^\s"'@.:/]{1,64}[^\s"'.:/]{0,8}["'])/y,
    kind: "password",
    confidence: "likely",
  },
  // `curl -u KEY:`, where the key stands for the user.
  {
    anchors: [" -u "],
    pattern: / -u \\{0,7}["']?([\w-]{16,256})(?=:(?:x|X|api_token)?(?:[\s"'\\]|$))/y,
    kind: "token",
    confidence: "possible",
  },
  { anchors: [" auth "], pattern: / auth [\w.@-]{1,64}:([^\s"'\\/]{1,128})/iy, kind: "password", confidence: "likely" },
  {
    anchors: [" AUTH "],
    pattern: / AUTH (?!LOGIN|PLAIN|XOAUTH|CRAM)([^\s"'\\]{8,128})/y,
    kind: "password",
    confidence: "likely",
  },
  // A link that signs its reader in.
  {
    anchors: ["password/", "reset/", "token/", "verify/", "confirm/", "invite/", "magic-link/"],
    pattern: /[a-z-]{5,10}\/(?<=:\/\/[\w.:/-]{1,128})([\w-]{24,512})(?=\/?(?:[\s"'`\\?),;]|$))/y,
    kind: "token",
    confidence: "possible",
  },
  // A secret that is given to a program on its standard input.
  {
    anchors: ["echo ", "printf "],
    pattern: sticky`\w{4,6} (?:-[ne]{1,2} |\\{0,7}["']%s(?:\\{1,16}n)?\\{0,7}["'] )?(?=(?:[^\s|]{4,4096}|'[^'\n]{4,256}'|"[^"\n]{4,256}") ?\|[^|;\n]{0,128}?${READS_SECRET})(?:\\{0,7}["']?(?:\w{1,32}:)?([^\s"'\\|]{4,4096})(?=(?:\\{1,16}n)?\\{0,7}["']? ?\|))?`,
    kind: "password",
  },
  {
    anchors: ["echo ", "printf "],
    pattern:
      /\w{4,6} (?:-n |'%s' )?\\{0,7}["']?([^\s"'\\|>=]{6,4096}={0,2})(?=\\{0,7}["']? ?> ?[\w~./$-]{0,128}(?:secret|token|pass|[._-]key))/y,
    kind: "secret",
    confidence: "likely",
  },
  {
    anchors: ["<<<", "<<EOF", "<<'EOF"],
    pattern: sticky`(?=<<<? ?[^\s<]{3})(?<=${READS_SECRET}[^|;\n]{0,128})(?:<<< ?|<<'?EOF'?\n(?=\S{4,4096}\nEOF))([^\s"'\\]{4,4096})?`,
    kind: "password",
  },
];

function placeRule({ anchors, pattern, kind, confidence = "certain", beforeAt }: Place): Rule {
  const name: SecretName = { kind, confidence, plain: kind };
  return {
    anchors,
    read(scan, at) {
      if (beforeAt) {
        const next = scan.text.indexOf("@", at);
        if (next < 0) return scan.text.length;
        if (next - at > LIMITS.userInfo) return next - LIMITS.userInfo;
      }
      const match = scan.match(pattern, at);
      if (!match) return at;
      const matchEnd = pattern.lastIndex;
      const whole = match[1];
      if (whole !== undefined) {
        const start = matchEnd - (match[2]?.length ?? 0) - whole.length;
        const value = whole.slice(0, lengthBeforeCommand(whole));
        if (isSecret(value, name)) scan.add(start, start + value.length, kind, percentDecoded(value));
      } else {
        const literal = readQuoted(scan, matchEnd);
        if (literal && isSecret(literal.value, name)) scan.add(literal.start, literal.end, kind, literal.value);
      }
      return matchEnd;
    },
  };
}

export const PLACE_RULES: readonly Rule[] = PLACES.map(placeRule);
