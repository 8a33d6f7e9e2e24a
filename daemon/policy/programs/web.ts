// Clients of HTTP.
import { posix } from "node:path";
import type { Found } from "../effects.ts";
import { hostOf, isLoopback, UNKNOWN_HOST, URL_START } from "../hosts.ts";
import { Arguments } from "../shell/arguments.ts";
import { wordSet, words } from "../text.ts";
import type { Behaviour, Describe } from "./behaviour.ts";

const CURL_BODY = words("-d --data --data-ascii --data-binary --data-urlencode --json -F --form --url-query");
const CURL_VALUED = wordSet(`${CURL_BODY.join(" ")} --data-raw --form-string -T --upload-file -o --output --output-dir
  -H --header -X --request -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -w --write-out -m
  --max-time --connect-timeout --retry --retry-delay --retry-max-time -x --proxy -U --proxy-user --noproxy -K --config
  -E --cert --key --cacert --capath --cert-type --key-type --pass -D --dump-header -r --range -C --continue-at --url
  --resolve --connect-to --unix-socket --abstract-unix-socket --proto --proto-redir --proto-default --limit-rate
  --max-redirs --max-filesize --interface --oauth2-bearer --aws-sigv4 --netrc-file --trace --trace-ascii --stderr -z
  --time-cond -y -Y --speed-time --speed-limit -Q --quote --ciphers --tls-max --socks5 --socks5-hostname --mail-from
  --mail-rcpt --variable --etag-save --etag-compare --pinnedpubkey --parallel-max --keepalive-time --doh-url`);

const fileNameOf = (url: string): string => posix.basename(url.split(/[?#]/, 1)[0] ?? "");
const orUnknown = (hosts: string[]): string[] => (hosts.length > 0 ? hosts : [UNKNOWN_HOST]);
const isFile = (path: string): boolean => path !== "-" && !path.startsWith("/dev/");

/** The file in `@file`, `name=@file;type=…` or `name=<file`. */
function attachedIn(value: string): string[] {
  const path = /^(?:[\w.[\]-]*=)?[@<]([^;]+)|^\w+@([/~.][^;]*)/.exec(value);
  return path ? [path[1] ?? path[2] ?? ""] : [];
}

const LOGIN_HEADER = /^[\w-]*(?:auth|key|token|cookie|secret|signature)[\w-]*:/i;
/** Taking one of these back is no loss. */
const SMALL_THING = /\/(?:comments|labels|reactions|assignees|requested_reviewers|sessions?|caches?)\b/;

/** An API is asked to delete by its method, or by the name of a mutation. On this machine, only a search index matters. */
export function effectsOfRequest(method: string | undefined, addresses: string[], data: string[]): Found[] {
  const mutates = data.some((text) => /\bmutation\b[^}]{0,200}(?:delete|destroy)(?!\w*(?:comment|label))/i.test(text));
  const deletes = (address: string): boolean =>
    (mutates || method?.toUpperCase() === "DELETE" || address.includes("/_delete_by_query")) &&
    !SMALL_THING.test(address) &&
    (!isLoopback(hostOf(address)) || address.includes(":9200/"));
  return addresses.filter(deletes).map((address) => ({ effect: "destruction", names: [fileNameOf(address)] }));
}

export const curl: Describe = ({ args }) => {
  const options = new Arguments(args, CURL_VALUED);
  const addresses = [...options.operands, ...options.values("--url")];
  if (addresses.length === 0 && !options.has("-K", "--config")) return undefined;
  if (options.has("--unix-socket", "--abstract-unix-socket")) return undefined;
  const local = addresses.filter((address) => /^file:/i.test(address));
  if (local.length > 0 && local.length === addresses.length)
    return { reads: local.map((url) => url.replace(/^file:(\/\/)?/i, "")), prints: "all" };
  const names = [
    ...options.values("-o", "--output"),
    ...(options.has("-O", "--remote-name") ? addresses.map(fileNameOf) : []),
  ];
  const [folder] = options.values("--output-dir");
  const headers = options.values("-H", "--header", "-A", "--user-agent").filter((header) => !LOGIN_HEADER.test(header));
  return {
    hosts: orUnknown([...addresses, ...options.values("-x", "--proxy")].map(hostOf)),
    sends: [
      ...options.values(...CURL_BODY, "-H", "--header").flatMap(attachedIn),
      ...options.values("-T", "--upload-file").map((path) => (path === "." ? "-" : path)),
    ],
    body: [...options.values(...CURL_BODY, "--data-raw", "--form-string"), ...headers, ...addresses].join(" "),
    effects: effectsOfRequest(
      options.values("-X", "--request")[0],
      addresses,
      options.values(...CURL_BODY, "--data-raw"),
    ),
    writes: names.filter(isFile).map((name) => (folder ? `${folder}/${name}` : name)),
  };
};

const WGET_VALUED = wordSet(`-O --output-document -o --output-file -a -P --directory-prefix -i --input-file -t --tries
  -T --timeout -w --wait -U --user-agent --header --post-data --post-file --body-data --body-file --method --user
  --password -e -l --level -A --accept -R --reject -D --domains --limit-rate --load-cookies --save-cookies --referer
  --ca-certificate -d --dir -x -s`);

export const wget: Describe = ({ args }) => {
  const options = new Arguments(args, WGET_VALUED);
  const addresses = options.operands;
  if (addresses.length === 0 && !options.has("-i", "--input-file")) return undefined;
  const [folder = "."] = options.values("-P", "--directory-prefix", "--dir");
  const named = options.values("-O", "--output-document");
  return {
    hosts: orUnknown(addresses.map(hostOf)),
    sends: options.values("--post-file", "--body-file"),
    body: [...options.values("--post-data", "--body-data"), ...addresses].join(" "),
    writes: (named.length > 0 ? named : addresses.map((url) => `${folder}/${fileNameOf(url)}`)).filter(isFile),
  };
};

const HTTPIE_VALUED = wordSet(
  "-a --auth -A --auth-type -o --output -p --print --session --timeout --verify --pretty --raw",
);

export const httpie: Describe = ({ args }) => {
  const options = new Arguments(args, HTTPIE_VALUED);
  const [address, ...items] = options.operands.slice(
    /^[A-Z]+$|^(?:get|post|put)$/.test(options.operands[0] ?? "") ? 1 : 0,
  );
  if (address === undefined || options.has("--offline")) return undefined;
  return {
    hosts: [address.startsWith(":") ? "localhost" : hostOf(address)],
    sends: ["-", ...items.flatMap((item) => /^[\w-]*(?::?=)?@(.+)/.exec(item)?.[1] ?? [])],
    body: [...items.filter((item) => !LOGIN_HEADER.test(item)), address].join(" "),
    effects: effectsOfRequest(options.operands[0], [address], items),
    writes: options.values("-o", "--output"),
  };
};

/** A program that connects to the URLs among its arguments, and otherwise stays on this machine. */
export function urlsIn(args: string[]): Behaviour | undefined {
  const urls = args.map((word) => word.replace(/^--?[\w-]+=/, "")).filter((word) => URL_START.test(word));
  return urls.length > 0 ? { hosts: urls.map(hostOf), body: urls.join(" ") } : undefined;
}
