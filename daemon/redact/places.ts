import { percentDecoded } from "./encodings.ts";
import { readQuoted } from "./literals.ts";
import type { Confidence, SecretName } from "./names.ts";
import type { Rule } from "./scan.ts";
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
}

const PLACES: readonly Place[] = [
  // A password may hold a raw `@`, `/` or `#`. Digits before a slash are a port.
  {
    anchors: ["://"],
    pattern:
      /:\/\/[^\s:/"'\\<>[?#]{0,128}:(?!\d{1,5}[/?#,;)]|\$\{?\w{1,40}\}?\/|\/\/)([^\s"'\\/]{0,3072}[^\s"'\\/@]|[^\s"'\\@]{1,128})(@)(?=[\w[$/{%<]|$)/y,
    kind: "password",
  },
  {
    anchors: ["://"],
    pattern: /:\/\/([\w-]{20,256})((?::(?:x-oauth-basic)?)?@)/y,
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
    anchors: ["?code=", "&code=", "?session=", "&session="],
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
  { anchors: ["vault login "], pattern: /vault login ([\w.-]{1,256})/y, kind: "token", confidence: "likely" },
  // A line of `.pgpass`.
  {
    anchors: [":*:", ":543", ":6432:", ":6543:", ":15432:", ":25060:", ":26257:"],
    pattern:
      /(?<=(?:^|[\s"'→]|\\n)[\w.*-]{1,128}):(?:\d{4,5}|\*):[A-Za-z_*][\w-]{0,63}:[A-Za-z_*][\w.@-]{0,63}:(?!\*)((?:[^\s"'\\]|\\{1,2}:){1,128})(?=[\r\n"'\\]|$)/y,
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
    anchors: ["auth=(", "auth = (", "BasicAuth(", "Credential(", ".login("],
    pattern: /[\w.= ]{5,10}\( ?\\{0,7}["'][^"'\n]{0,128}["'], ?/y,
    kind: "password",
  },
  {
    anchors: ["htpasswd -"],
    pattern: /htpasswd -(?=\w{0,4}b)(?:\w{0,4}n\w{0,4}|\w{1,5} [\w./-]{1,128}) \w{1,64} '?([^\s"'\\]{1,128})/y,
    kind: "password",
  },
  // A password that is piped to a program which asks for it.
  {
    anchors: ["echo ", "printf "],
    pattern:
      /\w{4,6} (?:-n |'%s' )?\\{0,7}["']?(?:\w{1,32}:)?([^\s"'\\|]{1,256})(\\{0,7}["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^|;\n]{1,128}--(?:password-stdin|with-token)))/y,
    kind: "password",
  },
];

function placeRule({ anchors, pattern, kind, confidence = "certain" }: Place): Rule {
  const name: SecretName = { kind, confidence, plain: kind };
  return {
    anchors,
    read(scan, at) {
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
