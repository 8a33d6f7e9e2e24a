import { lookOf } from "./looks.ts";
import type { Place } from "./places.ts";
import { sticky } from "./scan.ts";

/** Regex source: a command that reads a secret from its standard input. */
const READS_SECRET = String.raw`(?:sudo (?:-\w )?-\w?S|(?<![\w./-])(?:chpasswd|passwd|kinit|cryptsetup|login|pass insert|secret-tool store)\b|\bsecrets?[ :](?:versions )?(?:put|set|add|create)|\benv add (?!\w*(?:ENV|URL|HOST|NAME|REGION|LEVEL|VERSION)\b)|--(?:\w{1,20}-stdin|with-token|passphrase-fd))`;

/** Secrets in command lines, whatever the program. Flags of particular programs are in `command-table.ts`. */
export const SHELL_PLACES: readonly Place[] = [
  {
    anchors: [" -b "],
    pattern: / -b \\{0,7}["']?[\w.-]{1,64}=([\w%.+/=:-]{1,4096})/y,
    kind: "cookie",
    confidence: "likely",
  },
  // `wandb login …`, `cargo login …`, `-Dsonar.login=…`. A user's name could stand here too.
  {
    anchors: ["login ", ".login="],
    pattern:
      /(?:(?<=\w )login (?:--(?:relogin|verify|cloud) )?|\.login=)\\{0,7}["']?((?:\w\.)?\w[\w+=-]{11,4096})(?=[\s"'\\;&|]|$)/y,
    kind: "token",
    confidence: "likely",
  },
  // A header of a vendor's own that a request is given.
  {
    anchors: ["-H '", '-H "', "-H \\", "--header"],
    pattern:
      /(?:-H|--header) \\{0,7}["']x-[\w-]{1,64}(?<!id|trace|hash|sha256|md5|nonce|version|delivery|idempotency-key): ?([\w.+/=-]{16,4096})/iy,
    kind: "token",
    confidence: "possible",
  },
  { anchors: ["ConvertTo-Sec"], pattern: /ConvertTo-SecureString (?:-String )?/iy, kind: "password" },
  // `curl -u KEY:`, where the key stands for the user.
  {
    anchors: [" -u "],
    pattern: / -u \\{0,7}["']?([\w-]{16,256})(?=:(?:x|X|api_token)?(?:[\s"'\\]|$))/y,
    kind: "token",
    confidence: "possible",
  },
  // After a user's name, `-p` is a password for any program, unless it is a port or a path.
  {
    anchors: [" -p "],
    pattern:
      / -p (?<!\b(?:mysql|mariadb)[\w-]{0,8} [^|;&\n]{0,160})(?<= (?:-[uU]|--user(?:name)?) [^|;&\n]{1,160} -p )\\{0,7}["']?(?![\d.:]+(?:[\s"'\\/]|$))([^\s"'\\/:]{6,128})(?=[\s"'\\]|$)/y,
    kind: "password",
    confidence: "likely",
  },
  // The usual letters for a password, a token and a key, before a word that is random in both letter cases.
  {
    anchors: [" -p ", " -t ", " -k "],
    pattern:
      / -[pPtk] \\{0,7}["']?(?=[\w-]*[a-z])(?=[\w-]*[A-Z])(?![A-Za-z]+\d+(?![\w!@#*]))([A-Za-z\d]{12,128}|\w{6,64}[!@#*]|[\w-]{40,128}={0,2})(?=[\s"'\\]|$)/y,
    kind: "password",
    accepts: (value) => lookOf(value) === "password",
  },
  { anchors: ["::add-mask::"], pattern: /::add-mask::([^\s"'\\]{1,4096})/y, kind: "secret" },
  // A secret that is given to a program on its standard input.
  {
    anchors: ["echo ", "printf "],
    pattern: sticky`\w{4,6} (?:-[ne]{1,2} |%s |\\{0,7}["']%s(?:\\{1,16}n)?\\{0,7}["'] )?(?=(?:[^\s|]{4,4096}|'[^'\n]{4,256}'|"[^"\n]{4,256}") ?\|[^|;\n]{0,128}?${READS_SECRET})(?:\\{0,7}["']?(?:\w{1,32}:)?([^\s"'\\|]{4,4096})(?=(?:\\{1,16}n)?\\{0,7}["']? ?\|))?`,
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
