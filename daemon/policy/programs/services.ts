// Command-line clients of one service or cloud.

import { hostOf, UNKNOWN_HOST, URL_START } from "../hosts.ts";
import { READERS } from "../owners.ts";
import { Arguments } from "../shell/arguments.ts";
import { byName, wordSet } from "../text.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { cloning } from "./git.ts";
import { transfer } from "./remote.ts";
import type { Entry } from "./rows.ts";
import { effectsOfRequest, urlsIn } from "./web.ts";

/** Each pattern is tried on the operands, joined by spaces. */
interface Service {
  host?: string;
  /** What it does without connecting. With `online`, everything else. */
  offline?: RegExp;
  online?: RegExp;
  publishes?: RegExp;
  /** What it sends is for people to read. */
  posts?: RegExp;
  /** Its last operands are sources and a destination. */
  copies?: RegExp;
  /** The operands after this are files that it sends. */
  uploads?: RegExp;
}

const VALUED = wordSet(`--profile --region --endpoint-url --output --query --project --context --namespace -n -R --repo
  --kubeconfig --exclude --include --acl --hostname -H -X --method --jq -q -f -F --field --raw-field --input --body-file
  --body -b --title -t --notes --notes-file -d --desc --file --content-type --cache-control --storage-class -o --server
  --bucket --key --container-name --account-name --name`);

const KNOWN_SERVICES = byName<Service>({
  gh: {
    host: "api.github.com",
    offline: /^(?:config|alias|completion|auth (?:token|setup-git))/,
    publishes: /^release (?:create|upload)\b|^gist create .*--public|^repo edit .*--visibility[ =]?public/,
    posts: /^(?:issue|pr|gist|release) /,
    uploads: /^(?:gist create|release (?:create|upload) \S+)/,
  },
  glab: { host: "gitlab.com", publishes: /^release (?:create|upload)\b/ },
  aws: {
    host: "amazonaws.com",
    offline: /^configure\b/,
    copies: /^s3 (?:cp|sync|mv)/,
    uploads: /^s3api put-object/,
  },
  gcloud: {
    host: "googleapis.com",
    offline: /^(?:config|info|auth list)\b/,
    copies: /^storage (?:cp|rsync|mv)/,
  },
  gsutil: { host: "googleapis.com", copies: /^(?:cp|rsync|mv)/ },
  az: {
    host: "azure.com",
    uploads: /^storage (?:blob|file) upload\S*/,
  },
  "rclone azcopy s3cmd": {
    offline: /^(?:config|listremotes)/,
    copies: /^(?:copy|copyto|sync|move|put)/,
  },
  "kubectl oc": {
    offline: /^(?:config|kustomize|completion)\b|--client\b/,
  },
  helm: { online: /^(?:install|upgrade|uninstall|rollback|list|status|pull|repo (?:add|update))\b/ },
  "terraform tofu terragrunt pulumi cdk": {
    online: /^(?:apply|plan|destroy|import|refresh|up|preview|deploy)\b/,
  },
  "vercel netlify fly flyctl heroku wrangler firebase railway serverless sls doctl stripe supabase": {
    offline: /^(?:dev|build|init|serve|start|stop|status|emulators|types|migration|db reset|gen)\b/,
  },
  "ansible ansible-playbook": { offline: /--syntax-check|--list-/ },
  "huggingface-cli hf": { host: "huggingface.co", publishes: /^upload/ },
});

/** A bucket is named by the first part of its path. */
const bucketOf = (address: string): string => address.replace(URL_START, "").split(/[/:]/, 1)[0] ?? "";

function describe(service: Service, args: string[]): Behaviour | undefined {
  const options = new Arguments(args, VALUED);
  const operands = options.operands.join(" ");
  const text = `${operands} ${args.filter((word) => /^-|^public$/.test(word)).join(" ")}`;
  if (args.length === 0 || /^(?:help|version) /.test(text)) return undefined;
  if (options.has("--help", "-h", "--version", "--dry-run", "--dryrun")) return undefined;
  if (service.offline?.test(text) || service.online?.test(text) === false) return undefined;

  const named = options.values("--endpoint-url", "--hostname", "--server").map(hostOf);
  const addresses = options.operands.filter((word) => /^https?:/.test(word));
  const hosts = named.length > 0 ? named : (urlsIn(addresses)?.hosts ?? [UNKNOWN_HOST]);
  const after = (verb?: RegExp): string[] | undefined => {
    const words = verb?.exec(operands)?.[0].split(" ");
    return words && options.operands.slice(words.length);
  };
  const [copied, uploaded] = [after(service.copies), after(service.uploads)];
  if (copied)
    return { service: service.host, recipient: bucketOf(copied.at(-1) ?? ""), ...transfer(copied, () => hosts) };

  const publishes = service.publishes?.test(text) === true;
  const [bucket] = options.values("--bucket", "--account-name");
  const sends = [
    ...(uploaded ? ["-", ...uploaded, ...options.values("--body", "-f")] : []),
    ...options.values("--input", "--body-file", "--notes-file", "--file"),
    ...options.values("-F", "--field").flatMap((field) => /^[^=]*$|(?<==@).+/.exec(field)?.[0] ?? []),
  ];
  // Text for another repository's readers leaves the project, as a file for a gist or a bucket does.
  const [elsewhere] = service.posts?.test(text) ? options.values("-R", "--repo") : [];
  const recipient = publishes ? undefined : uploaded ? (bucket ?? "@gist") : elsewhere;
  return {
    hosts,
    service: service.posts?.test(text) ? READERS : service.host,
    sends,
    recipient,
    isRoutine: recipient === undefined,
    egress: publishes ? ["publish"] : undefined,
    effects: publishes ? [{ effect: "publish" }] : undefined,
  };
}

const gh: Describe = ({ args, cwd }) => {
  const options = new Arguments(args, VALUED);
  const [noun, verb = "", name = "", target] = options.operands;
  if (noun === "repo" && verb === "clone") return { ...cloning(name, UNKNOWN_HOST, target, cwd), isRoutine: true };
  const fields = options.values("-f", "-F", "--field", "--raw-field");
  return noun === "api"
    ? { effects: effectsOfRequest(options.values("-X", "--method")[0], [verb], fields) }
    : undefined;
};

const pullingSettings: Describe = ({ args }) => {
  const [noun, verb, file = ".env.local"] = new Arguments(args, VALUED).operands;
  return noun === "env" && verb === "pull" ? { writes: [file] } : undefined;
};

export const SERVICES: Entry[] = [
  ...[...KNOWN_SERVICES].map(([name, service]): Entry => [name, ({ args }) => describe(service, args)]),
  ["gh", gh],
  ["vercel", pullingSettings],
];
