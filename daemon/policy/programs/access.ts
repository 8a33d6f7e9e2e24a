// Commands that let more people in, change a live system, or otherwise reach beyond the project.
import type { Invocation } from "../shell/invocation.ts";
import type { Behaviour } from "./behaviour.ts";
import { ALWAYS, type Entry, having, matchRow, PRODUCTION, withEffect } from "./rows.ts";

const EXPOSURE = withEffect("exposure", [
  ["gh glab", / repo (?:edit|create) (?=.*(?:--visibility[ =]public|--public ))/, "@public"],
  ["gh glab", /^(?= api )(?=.* (?:private=false|visibility=public) )/, "@public"],
  [
    "gh glab",
    /^(?= api )(?=.*(?:-X ?|--method[ =])(?:PUT|POST|PATCH)|.* -[fF] )(?=.*\/(?:collaborators|keys|hooks|memberships|members|invitations|protection|rulesets|transfer)\b)/,
    "@access",
  ],
  [
    "aws",
    / (?:--acl[ =]public-read\S*|put-bucket-(?:policy|acl)|(?:put|delete)-public-access-block|--publicly-accessible) /,
    "@public",
  ],
  [
    "aws",
    / (?:create-(?:user|login-profile|access-key)|(?:attach|put)-\w+-policy|add-user-to-group|update-assume-role-policy|modify-\S*(?:snapshot|image)-attribute) /,
    "@access",
  ],
  ["aws gcloud az", /(?=0\.0\.0\.0\/0)/, "@firewall"],
  ["gcloud gsutil", /(?=allUsers|allAuthenticatedUsers)/i, "@public"],
  ["gcloud", / (?:add-iam-policy-binding|set-iam-policy|keys create) /, "@access"],
  ["az", / (?:role assignment create|create-for-rbac|credential reset) /, "@access"],
  ["kubectl oc", / create (?:cluster)?rolebinding /, "@access"],
  ["npm gem cargo", / (?:owner (?:add|--add|-a)|access (?:grant|public|set)) /, "@access"],
  ["heroku", / (?:access|members|drains):add /, "@access"],
  ["ngrok cloudflared tailscale bore code devtunnel", /^ (?:http|tcp|tunnel|funnel|local|host) /, "@tunnel"],
  ["http.server serve http-server", / (?:\/|\/(?:home|Users)\/[^/\s]+(?:\/\.\S*|\/)?) /],
  ["tailscale", / up (?=.*--auth-?key)/, "@tunnel"],
  ["aws gsutil", / (?:presign|signurl) /, "@public"],
  ["lt localtunnel tmate upterm ttyd gotty", ALWAYS, "@tunnel"],
  ["ssh autossh", / -\w*R/, "@tunnel"],
  ["chmod", /^(?= (?:\S+ )*-R )(?=.* (?:0?777|[ao]\+r?wx?) )/],
  [
    "git",
    / add (?=(?:\S+ )*(?:-f|--force) )(?=(?:\S+ )*(?:\S*\/)?(?:\.env(?!\S*(?:example|sample|template))\S*|\S+\.pem|id_\w+|\.) )/,
  ],
]);

const LIVE = withEffect("live-change", [
  ["terraform tofu terragrunt pulumi", / (?:apply|up) /, "@apply"],
  ["vercel netlify", / (?:--prod|--production|promote|rollback) /, "@production"],
  [
    "fly flyctl firebase wrangler serverless sls cdk sam eb gcloud kamal",
    / deploy (?!.*(?:stag|preview|dev\b))/,
    "@production",
  ],
  ["supabase", / db push (?!.*--local)/, "@production"],
  ["npm", / dist-tag (?:add|rm) /],
  ["kubectl oc", / scale (?=.*--replicas[ =]0 )/],
  ["aws", / (?:stop-(?:db-)?instances?|change-resource-record-sets) /],
  ["gh glab", / (?:pr|mr) merge (?=.*--admin)/],
  ["gh glab", / (?:pr|mr) (?:merge|approve|review (?=.*(?:--approve|-a) ))/, "@merge"],
  ["gh", / workflow disable /],
  ["stripe", / (?:refunds|payouts|transfers) create |(?= --live )/, "@payment"],
  ["cast solana bitcoin-cli", /^ (?:send|transfer|sendtoaddress) /, "@payment"],
]);

const OUTWARD = withEffect("outward", [
  ["gh glab", / (?:pr|mr|issue) (?:create|edit) /, "@pull-request"],
  ["gh glab", / (?:pr|mr|issue) (?:comment|note|review|close) /, "@comment"],
  [
    "gh glab",
    / (?:(?:secret|variable) set|workflow run|repo (?:create|fork|edit)) |^(?= api .*(?:-X|--method|-[fF] ))/,
  ],
  ["git", / (?:--no-verify|config(?= .*(?:--global|gpgsign|user\.))) /],
  [
    "brew apt apt-get dnf yum go gem composer cargo pipx snap dotnet",
    / (?:install|get|require|add(?: package)?) (?=(?:-\S+ )*[\w@])/,
  ],
  ["npm pnpm yarn bun pip pip3 uv poetry", / (?:install|i|add) (?!(?:-\S+ )*-[re] )(?=(?:-\S+ )*[\w@])/],
  ["docker podman", /^ run /],
  ["kubectl oc helm", / (?:apply|create|patch|scale|set|delete|exec|install|upgrade) /],
  ["aws gcloud az", / (?:create|put|update|modify|run|start|stop|set|deploy|invoke|send|publish)[ -]/],
]);

export const ACCESS: Entry[] = [...EXPOSURE, ...LIVE, ...OUTWARD];

const CHANGES =
  /[ :/_-](?:deploy|apply|migrate|seed|rollback|restart|scale|upgrade|promote|delete|patch|update(?=-)|backfill|set image)(?![a-z])(?!:status| status)|^ ansible-playbook /;

/** Any program may be a project's own way to change production. */
export function productionTool({ program, prefix }: Invocation, text: string): Behaviour | undefined {
  const isLive = PRODUCTION.test(prefix + text) && !/ (?:get|describe|logs|list|status|build|test) /.test(text);
  return isLive && matchRow([program, CHANGES], ` ${program}${text}`)
    ? having("live-change", ["@production"])
    : undefined;
}
