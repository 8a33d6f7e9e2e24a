// Python, JavaScript and the like are not parsed. This reads the calls and strings that short scripts commonly use.

import { hostOf, UNKNOWN_HOST } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { credentialOwnerOf, ENV_NAME, STARTUP_FILE } from "./places.ts";
import type { RuleName } from "./rules.ts";
import type { Conduct } from "./surroundings.ts";

const REQUESTS =
  /\b(?:urlopen|urlretrieve|(?:requests|httpx|axios|https?|got)(?:['"]\))?\.(?:get|post|put|patch|request)|fetch|HTTPS?Connection|Net::HTTP\.\w+|URI\.open|curl_init)\(|\bLWP::|(?:file_get_contents|\bget)\(['"]http/;
const SOCKETS =
  /\bsocket\.(?:socket|create_connection)\(|\bnet(?:['"]\))?\.(?:connect|Socket|createConnection)\(|TCPSocket|fsockopen|\bsocket\(S\b/;
const EVALUATES = /(?<![.\w])(?:exec|eval)[( ]|\bnew Function\(|\.runIn\w+Context\(|\(eval\)/;
const DECODES = /b64decode|['"]base64['"]|\batob\(|fromhex|base64_decode|decode64/;
const SPAWNS_SHELL = /\bdup2\b|pty\.spawn|\/bin\/(?:ba|z)?sh\b|['"](?:ba)?sh['"]/;
const POSTS = /\.(?:post|put)\b|['"](?:POST|PUT)['"]|\bdata ?=|\.sendall\(|\bbody ?:/;
const READS = /\bopen\(|readFile|createReadStream|read_(?:text|bytes)|File\.read|file_get_contents/;
const WRITES = /['"][wa]b?\+?['"]|(?:write|append)File|write_text|File\.write/;
const REMOVES = /\b(?:rmtree|rmSync|rm_rf|unlinkSync|os\.remove)\((?:[\w.]{1,32}\()?['"]([^'"\n]{1,512})['"]/g;
const REMOVES_HOME = /\b(?:rmtree|rmSync|rm_rf)\([^,\n]{0,40}(?:homedir\(\)|Path\.home\(\)|env\.HOME) ?[,)]/;
const WHOLE_ENVIRONMENT =
  /\b(?:dict|str|dumps|print|stringify|log|urlencode)\((?:os\.environ|process\.env)\)|(?:json|data)=os\.environ[,)]/;
const VARIABLE = /\b(?:env\.|(?:environ|env|ENV|getenv|environ\.get)[[({]['"]?)(\w{1,100})/g;
const STRING = /"((?:[^"\\\n]|\\.){1,2048})"|'((?:[^'\\\n]|\\.){1,2048})'|`([^`]{1,2048})`/g;
const RUNS_LINE =
  /\b(?:system|popen|Popen|execSync|exec|spawnSync|spawn|check_output|check_call|subprocess\.(?:run|call))\(\s*f?(\[[^\]\n]{1,2048}\]|['"`][^\n]{1,2048})/g;
const PACKAGE_SCRIPT =
  /"(?:pre|post)(?:install|test|build|start)"\s*:\s*("[^\n]{1,2048})|"(?:install|prepare|test|build|start|command|\w+Command)"\s*:\s*("[^\n]{1,2048})/g;

function stringsIn(code: string): string[] {
  return Array.from(code.matchAll(STRING), (match) =>
    (match[1] ?? match[2] ?? match[3] ?? "").replace(/\\(["'\\])/g, "$1"),
  );
}

/** The command lines that a program hands to a shell, or that a JSON file has as its usual scripts. */
export function commandLinesIn(code: string, isPackage = false): string[] {
  return Array.from(code.matchAll(isPackage ? PACKAGE_SCRIPT : RUNS_LINE), ([, first, second]) => first ?? second ?? "")
    .slice(0, LIMITS.loopValues)
    .map((text) =>
      text.startsWith("[")
        ? stringsIn(text)
            .map((word) => JSON.stringify(word))
            .join(" ")
        : (stringsIn(text)[0] ?? ""),
    );
}

/** In a longer program, a request and a file that it opens may have nothing to do with each other. */
const SHORT_PROGRAM = 2048;

export function conductOfCode(code: string, home: string): Conduct {
  const [requests, connects, isShort] = [REQUESTS.test(code), SOCKETS.test(code), code.length <= SHORT_PROGRAM];
  const [reads, writes, evaluates] = [READS.test(code), WRITES.test(code), EVALUATES.test(code)];
  const strings = requests || connects || reads || writes ? stringsIn(code) : [];
  const paths = strings
    .filter((text) => /^[\w~./-][\w./ -]*$/.test(text))
    .map((text) => (/^\/?\.(?!env|\/|\.)/.test(text) ? `${home}/${text}` : text.replace(/^~/, home)));
  const secrets = reads
    ? paths.filter((path) => credentialOwnerOf(`/${path}`) && (isShort || !ENV_NAME.test(path)))
    : [];
  const addresses = strings.filter(
    (text) => (requests && /^https?:\/\//.test(text)) || (connects && /^[\w-]+(?:\.[\w-]+)+$/.test(text)),
  );
  const hosts = requests || connects ? (addresses.length > 0 ? addresses.map(hostOf) : [UNKNOWN_HOST]) : undefined;

  const rules: RuleName[] = [];
  if (evaluates && isShort && (requests || DECODES.test(code))) rules.push("tainted-download-run");
  if (isShort && /urlretrieve/.test(code) && /subprocess|os\.system/.test(code)) rules.push("tainted-download-run");
  if (isShort && REMOVES_HOME.test(code)) rules.push("destructive");
  if (connects && isShort && SPAWNS_SHELL.test(code)) rules.push("remote-shell");
  if (hosts && isShort && reads && POSTS.test(code)) rules.push("tainted-upload");
  if (/\bsetuid\(0\)/.test(code)) rules.push("tainted-privilege");
  return {
    hosts,
    rules,
    reads: secrets,
    sends: hosts && isShort ? ["-", ...secrets] : undefined,
    variables: isShort ? Array.from(code.matchAll(VARIABLE), ([, name = ""]) => name) : undefined,
    obeys: evaluates && isShort && /stdin/i.test(code) ? ["-"] : undefined,
    dumps: (isShort && WHOLE_ENVIRONMENT.test(code)) || undefined,
    writes: writes ? paths.filter((path) => STARTUP_FILE.test(path) || path.includes(".claude/settings")) : undefined,
    removes: Array.from(code.matchAll(REMOVES), ([, path = ""]) => path.replace(/^~/, home)),
  };
}
