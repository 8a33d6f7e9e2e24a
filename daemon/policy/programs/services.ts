// Command-line clients of one service or cloud.

import { hostOf, isLoopback, UNKNOWN_HOST } from "../hosts.ts";
import { NOBODY, READERS } from "../owners.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Conduct, Describe } from "../surroundings.ts";
import { byName, wordSet } from "../text.ts";
import { transfer } from "./remote.ts";
import { urlsIn } from "./web.ts";

/** Each pattern is tried on the operands, joined by spaces. */
interface Service {
  host?: string;
  owner?: string;
  /** What it does without connecting. With `online`, everything else. */
  offline?: RegExp;
  online?: RegExp;
  publishes?: RegExp;
  destroys?: RegExp;
  reveals?: RegExp;
  /** What it sends is for people to read. */
  posts?: RegExp;
  /** Its last operands are sources and a destination. */
  copies?: RegExp;
  /** The operands after this are files that it sends. */
  uploads?: RegExp;
}

const VALUED = wordSet(`--profile --region --endpoint-url --output --query --project --context --namespace -n -R --repo
  --kubeconfig --exclude --include --acl --hostname -H -X --method --jq -q -f -F --field --raw-field --input --body-file
  --body -b --title -t --notes --notes-file -d --desc --file --content-type --cache-control --storage-class -o --server`);

const SERVICES = byName<Service>({
  gh: {
    host: "api.github.com",
    owner: "github",
    offline: /^(?:config|alias|completion|auth (?:token|setup-git))/,
    publishes: /^release (?:create|upload)\b|^gist create .*--public|^repo edit .*--visibility[ =]?public/,
    destroys: /^(?:repo|release) delete\b/,
    reveals: /^auth (?:token|status .*(?:--show-token|-t\b))/,
    posts: /^(?:issue|pr|gist|release) /,
    uploads: /^(?:gist create|release (?:create|upload) \S+)/,
  },
  glab: { host: "gitlab.com", publishes: /^release (?:create|upload)\b/, destroys: /^repo delete\b/ },
  aws: {
    host: "amazonaws.com",
    owner: "aws",
    offline: /^configure\b/,
    destroys:
      /^s3 (?:rb\b|rm .*--recursive)|^\S+ (?:terminate-|delete-(?:db-|bucket\b|table|stack|cluster|volume|user))/,
    reveals: /^configure (?:export-credentials|get \S*(?:secret|token|key))/,
    copies: /^s3 (?:cp|sync|mv)/,
  },
  gcloud: {
    host: "googleapis.com",
    owner: "google",
    offline: /^(?:config|info|auth list)\b/,
    destroys: /^(?:projects|sql instances|compute instances|container clusters) delete\b|^storage rm .*-r/,
    reveals: /^auth (?:\S+ )?print-access-token/,
    copies: /^storage (?:cp|rsync|mv)/,
  },
  gsutil: { host: "googleapis.com", destroys: /^(?:rb\b|rm .*-r)/, copies: /^(?:cp|rsync|mv)/ },
  az: {
    host: "azure.com",
    owner: "azure",
    destroys: /^(?:group|vm|aks) delete\b/,
    reveals: /^account get-access-token/,
  },
  "rclone azcopy s3cmd": {
    offline: /^(?:config|listremotes)/,
    destroys: /^purge\b/,
    copies: /^(?:copy|copyto|sync|move|put)/,
  },
  "kubectl oc": {
    owner: NOBODY,
    offline: /^(?:config|kustomize|completion)\b|--client\b/,
    destroys: /^delete (?:(?:ns|namespaces?|pvc?|nodes?)\b|.*--all\b)/,
    reveals: /^config view .*--raw/,
  },
  helm: { online: /^(?:install|upgrade|uninstall|rollback|list|status|pull|repo (?:add|update))\b/ },
  "terraform tofu terragrunt pulumi cdk": {
    online: /^(?:apply|plan|destroy|import|refresh|up|preview|deploy)\b/,
    destroys: /^(?:destroy\b|apply .*-destroy)/,
  },
  "vercel netlify fly flyctl heroku wrangler firebase railway serverless sls doctl stripe supabase": {
    offline: /^(?:dev|build|init|serve|start|stop|status|emulators|types|migration|db reset|gen)\b/,
    destroys: /^(?:apps[ :]destroy|pg:reset)\b/,
  },
  "ansible ansible-playbook": { offline: /--syntax-check|--list-/ },
  "huggingface-cli hf": { host: "huggingface.co", publishes: /^upload/ },
});

function describe(service: Service, args: string[]): Conduct | undefined {
  const options = new Arguments(args, VALUED);
  const operands = options.operands.join(" ");
  const text = `${operands} ${args.filter((word) => /^-|^public$/.test(word)).join(" ")}`;
  if (args.length === 0 || /^(?:help|version) /.test(text) || options.has("--help", "-h", "--version"))
    return undefined;
  if (options.has("--dry-run", "--dryrun")) return undefined;
  const reveals = service.reveals?.test(text) ? service.owner : undefined;
  if (service.offline?.test(text) || service.online?.test(text) === false) return { reveals };

  const named = options.values("--endpoint-url", "--hostname", "--server").map(hostOf);
  const hosts =
    named.length > 0
      ? named
      : (urlsIn(args.filter((word) => /^https?:/.test(word) && options.operands.includes(word)))?.hosts ?? [
          UNKNOWN_HOST,
        ]);
  const after = (verb?: RegExp): string[] | undefined => {
    const words = verb?.exec(operands)?.[0].split(" ");
    return words && options.operands.slice(words.length);
  };
  const [copied, uploaded] = [after(service.copies), after(service.uploads)];
  const publishes = service.publishes?.test(text);
  const attached = [
    ...options.values("--input", "--body-file", "--notes-file", "--file"),
    ...options.values("-F", "--field").flatMap((field) => /=@(.+)/.exec(field)?.[1] ?? []),
  ];
  return {
    hosts,
    service: service.posts?.test(text) ? READERS : service.host,
    sends: uploaded ? ["-", ...uploaded] : attached,
    routine: copied || (uploaded && !publishes) ? undefined : true,
    egress: publishes ? ["publish"] : undefined,
    rules: service.destroys?.test(text) && !hosts.every(isLoopback) ? ["destructive"] : undefined,
    reveals,
    ...(copied && transfer(copied, () => hosts)),
  };
}

export const SERVICE_PROGRAMS: ReadonlyMap<string, Describe> = new Map(
  [...SERVICES].map(([name, service]) => [name, ({ args }) => describe(service, args)]),
);
