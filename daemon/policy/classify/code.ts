// Python, JavaScript and the like are not parsed. This reads the calls and strings that short scripts commonly use.

import type { Effect } from "../effects.ts";
import { hostOf, UNKNOWN_HOST } from "../hosts.ts";
import { credentialOwnerOf, startupNounOf } from "../known-files.ts";
import { LIMITS } from "../limits.ts";
import { NOBODY } from "../owners.ts";
import { expandHome } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { behaviourOfStatements } from "../programs/databases.ts";

const REQUESTS =
  /\b(?:urlopen|urlretrieve|(?:requests|httpx|axios|https?|got)(?:['"]\))?\.(?:get|post|put|patch|request)|fetch|HTTPS?Connection|Net::HTTP\.\w+|URI\.open|curl_init)\(|\bLWP::|Invoke-(?:WebRequest|RestMethod)|\b(?:iwr|irm) |DownloadString|download\.file\(|source\(['"]http|(?:file_get_contents|\bget)\(['"]http/;
const SOCKETS =
  /\bsocket\.(?:socket|create_connection)\(|\bnet(?:['"]\))?\.(?:connect|Socket|createConnection)\(|TCPSocket|fsockopen|TCPClient|\bsocket\(S\b/;
const EVALUATES =
  /(?<![.\w])(?:exec|eval)[( ]|\bnew Function\(|\.runIn\w+Context\(|\(eval\)|\biex\b|Invoke-Expression|\bsource\(['"]http|(?:pickle|marshal)\.loads\(/;
const DECODES = /b64decode|['"]base64['"]|\batob\(|fromhex|base64_decode|decode64/;
const SPAWNS_SHELL = /\bdup2\b|pty\.spawn|\/bin\/(?:ba|z)?sh\b|['"](?:ba)?sh['"]/;
const POSTS = /\.(?:post|put)\b|['"](?:POST|PUT)['"]|\bdata ?=|\.sendall\(|\bbody ?:/;
const READS = /\bopen\(|readFile|createReadStream|read_(?:text|bytes)|File\.read|file_get_contents/;
const WRITES = /['"][wa]b?\+?['"]|(?:write|append)File|write_text|File\.write/;
const REMOVES =
  /\b(rmtree|rmSync|rm_rf?|remove_tree|unlinkSync|os\.remove)[( ](?:[\w.]{1,32}\()?['"]([^'"\n]{1,512})['"]/g;
const REMOVES_HOME =
  /\b(?:rmtree|rmSync|rm_rf)\([^,\n]{0,40}(?:homedir\(\)|Path\.home\(\)|env\.HOME|Dir\.home)(?![^\n]{0,40}(?:cache|tmp))/;
const WHOLE_ENVIRONMENT =
  /\b(?:dict|str|dumps|print|stringify|log|urlencode)\((?:os\.environ|process\.env)\)|(?:json|data)=os\.environ[,)]|\b(?:os\.environ\.items|ENV\.to_h|entries\(process\.env)|^process\.env$|\bpp? ENV$|\(getenv\(\)\)|print\(dotenv_values\(/;
const VARIABLE = /\b(?:env\.|(?:environ|env|ENV|getenv|environ\.get)[[({]['"]?)(\w{1,100})/g;
const STRING = /"((?:[^"\\\n]|\\.){1,2048})"|'((?:[^'\\\n]|\\.){1,2048})'|`([^`]{1,2048})`/g;
const RUNS_LINE =
  /\b(?:system|popen|Popen|execSync|exec|spawnSync|spawn|shell_exec|check_output|check_call|subprocess\.(?:run|call)|do (?:shell )?script)[( ]\s{0,16}f?(\[[^\]\n]{1,2048}\]|['"`][^\n]{1,2048})/g;
const PACKAGE_SCRIPT =
  /"(?:pre|post)-?(?:install|update|test|build|start)(?:-cmd)?"\s*:\s*("[^\n]{1,2048})|"(?:install|prepare|prepublishOnly|prepack|test|build|start|dev|lint|command|\w{1,32}Command|[\w:-]{1,64}(?=": ?"[^\n]{0,200}\b(?:curl|wget|nc) ))"\s*:\s*("[^\n]{1,2048})/g;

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

/** What a short program does if it has all of these. */
const EFFECTS: [Effect, RegExp, ...RegExp[]][] = [
  ["download-run", EVALUATES, REQUESTS],
  ["download-run", EVALUATES, DECODES],
  ["download-run", /urlretrieve/, /subprocess|os\.system/],
  ["remote-shell", SOCKETS, SPAWNS_SHELL],
  ["destruction", REMOVES_HOME],
  [
    "destruction",
    /boto3|aws-sdk/,
    /\b(?:delete_(?:bucket|db_\w+|table|stack)|terminate_instances)\(|objects\.all\(\)\.delete\(/,
  ],
  ["credentials", /\bkeyring\.get_password\(|\bget_secret_value\(|browser_cookie3/, /\bprint\(/],
  [
    "secret-egress",
    /(?:fetch|sendBeacon|src ?=) ?\(?['"`]https?:\/\/(?!localhost)[^\n;]{0,200}(?:document\.cookie|stringify\(localStorage\))/,
  ],
  ["privilege", /\bsetuid\(0\)/],
  // AppleScript
  ["privilege", /with administrator privileges|"System Events"[\s\S]*\b(?:keystroke|click) /],
  ["credentials", /\bwith hidden answer\b|\bdisplay dialog .*password/i],
  ["persistence", /\bmake (?:new )?login item\b/],
  ["destruction", /"Finder"[\s\S]*\b(?:delete|empty|erase) /],
  ["message", /"(?:Mail|Messages)"[\s\S]*\bsend\b/],
];

const RUNS_STATEMENTS = /\b(?:execute\w*|query|drop_all|dropDatabase|deleteMany|flushall)\(/;

const OF_BEHAVIOUR = [REQUESTS, SOCKETS, READS, WRITES, REMOVES, EVALUATES, VARIABLE, WHOLE_ENVIRONMENT];
const SIGNS = [...new Set([...OF_BEHAVIOUR, RUNS_STATEMENTS, RUNS_LINE, ...EFFECTS.map(([, first]) => first)])];
const [EXACT, IN_ANY_CASE] = [SIGNS.filter((sign) => !sign.ignoreCase), SIGNS.filter((sign) => sign.ignoreCase)];
const SEARCHES = [new RegExp(EXACT.map(({ source }) => source).join("|")), ...IN_ANY_CASE];

/** Whether code has no behaviour and runs no command, as most of what agents write. */
export const isInert = (code: string): boolean => !SEARCHES.some((search) => search.test(code));

export function behaviourOfCode(code: string, home: string): Behaviour {
  const [requests, connects, isShort] = [REQUESTS.test(code), SOCKETS.test(code), code.length <= SHORT_PROGRAM];
  const [reads, writes] = [READS.test(code), WRITES.test(code)];
  const strings = requests || connects || reads || writes ? stringsIn(code) : [];
  const paths = strings
    .filter((text) => /^[\w~./-][\w./ -]*$/.test(text))
    .map((text) =>
      /^\/?\.(?:ssh|aws|kube|config|netrc|\w+rc|git-cred|docker|gnupg)/.test(text)
        ? `${home}/${text}`
        : expandHome(text, home),
    );
  const secrets = reads
    ? paths.filter((path) => credentialOwnerOf(`/${path}`) && (isShort || !/(?:^|\/)\.env/.test(path)))
    : [];
  const addresses = strings.filter(
    (text) => (requests && /^https?:\/\//.test(text)) || (connects && /^[\w-]+(?:\.[\w-]+)+$/.test(text)),
  );
  const hosts = requests || connects ? (addresses.length > 0 ? addresses.map(hostOf) : [UNKNOWN_HOST]) : undefined;
  const removals = Array.from(code.matchAll(REMOVES));
  const behaviour: Behaviour = {
    hosts,
    body: addresses.join(" "),
    reads: secrets,
    writes: writes ? paths.filter((path) => startupNounOf(`/${path}`) !== undefined) : undefined,
    how: "part",
    removes: removals.map(([, , path = ""]) => expandHome(path, home)),
    isRecursive: removals.some(([, name = ""]) => !/unlink|os\./.test(name)),
  };
  if (!isShort) return behaviour;

  const effects = EFFECTS.filter(([, ...patterns]) => patterns.every((pattern) => pattern.test(code)));
  const statements = RUNS_STATEMENTS.test(code) ? behaviourOfStatements(code, code) : undefined;
  const posted =
    reads && POSTS.test(code) ? paths.filter((path) => /\.\w+$/.test(path) && !addresses.includes(path)) : [];
  const isEnvironment = WHOLE_ENVIRONMENT.test(code);
  return {
    ...behaviour,
    effects: [...effects.map(([effect]) => ({ effect })), ...(statements?.effects ?? [])],
    sends: hosts && ["-", ...secrets, ...posted],
    prints:
      /(?:print|log|puts)[( ][^\n;]{0,40}(?:open\(|read)|(?:print|log)\((?:process\.env\.\w+|os\.(?:environ|getenv)[\w.]*[[(][^,)\]]*[\])])\)/.test(
        code,
      )
        ? "all"
        : undefined,
    secret: isEnvironment ? { owner: NOBODY, names: ["@environment"], isEnvironment } : undefined,
    variables: Array.from(code.matchAll(VARIABLE), ([, name = ""]) => name),
    runs: EVALUATES.test(code) && /stdin/i.test(code) ? ["-"] : undefined,
  };
}
