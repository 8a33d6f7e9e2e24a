export interface TokenShape {
  kind: string;
  /** Fixed texts of three or more characters: the token's prefixes, unless `lead` is given. */
  anchors: readonly string[];
  /** What follows the anchor. `{n,}` is never used: it would overflow the regex stack on a long run. */
  rest: RegExp;
  /** What stands before the anchor and belongs to the token. */
  lead?: RegExp;
  /** Words could have this shape too, so it counts only at the start of a word and if it looks random. */
  loose?: true;
  /** The anchor shows what the rest is, and stays in the record. */
  keepAnchor?: true;
}

type Options = Pick<TokenShape, "lead" | "loose" | "keepAnchor">;

const shape = (kind: string, anchors: string, rest: RegExp, options: Options = {}): TokenShape => ({
  kind,
  anchors: anchors.split(" "),
  rest,
  ...options,
});

const loose = { loose: true } as const;
const keepAnchor = { keepAnchor: true } as const;

export const TOKEN_SHAPES: readonly TokenShape[] = [
  shape("aws-access-key-id", "AKIA ASIA ABIA ACCA", /[A-Z\d]{16}(?![A-Za-z\d])/),
  shape("aws-session-token", "IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz FQoDYXdz", /[A-Za-z\d+/]{60}[A-Za-z\d+/]*={0,2}/),
  shape("aws-bedrock-key", "ABSK bedrock-api-key-", /[A-Za-z\d+/]{80}[A-Za-z\d+/]*={0,2}/, loose),
  shape("aws-appsync-key", "da2-", /[a-z\d]{26}\b/, loose),

  shape("azure-client-secret", "7Q~ 8Q~", /[\w~.-]{31,34}/, { lead: /[\w~.-]{3}/ }),
  shape("azure-key", "JQQJ9", /[A-Za-z\d]{27,31}={0,2}/, { lead: /[A-Za-z\d]{52}/ }),
  shape("azure-key", "+ASt ACDb +ABa +AMC APIM", /[A-Za-z\d+/]{6}==/, { lead: /[A-Za-z\d+/]{76}/ }),
  shape("azure-key", "+ASb +AEh +ARm AIoT AzCa AZEG", /[A-Za-z\d+/]{6}=/, { lead: /[A-Za-z\d+/]{33}/ }),
  shape("azure-key", "AzSe +ACR", /[A-Za-z\d+/]{6}(?![\w+/])/, { lead: /[A-Za-z\d+/]{42}/ }),
  shape("azure-key", "AzFu", /[\w-]{6}={0,2}(?![\w-])/, { lead: /[\w-]{44}/ }),

  shape("google-api-key", "AIza", /[\w-]{35}/),
  shape("google-api-key", "AQ.Ab", /[\w-]{40,200}/, loose),
  shape("google-client-secret", "GOCSPX-", /[\w-]{20,100}/),
  shape("google-access-token", "ya29.", /(?:[a-z]\.)?[\w-]{20}[\w-]*(?:\.[\w-]{20,2000}){0,3}/),
  shape("google-refresh-token", "1//", /[\w-]{40,512}/, loose),
  shape("google-authorization-code", "4/0A", /[\w-]{50,200}/, loose),
  shape("firebase-server-key", ":APA91b", /[\w-]{100,200}/, { lead: /AAAA[\w-]{7}/ }),

  shape("github-token", "ghs_", /\d{1,20}_eyJ[\w-]{8,512}\.[\w-]{8,4096}\.[\w-]{8,2048}/),
  shape("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", /[A-Za-z\d]{30,255}/),
  shape("github-token", "github_pat_", /[A-Za-z\d]{20}\w{20,255}/),
  shape(
    "gitlab-token",
    "glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat- glffct- glwt- GR1348941",
    /[\w-]{20,400}(?:(?:\.[a-z\d]{2})?\.[a-z\d]{9}\b)?/,
  ),
  shape("bitbucket-token", "ATBB", /[A-Za-z\d]{28,64}/, loose),
  shape("atlassian-token", "ATATT3 ATCTT3", /[\w=-]{50,400}/),

  shape("slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xapp-", /\d[A-Za-z\d-]{14,400}/),
  shape("slack-token", "xoxe.xoxb- xoxe.xoxp- xwfp-", /[A-Za-z\d-]{20,600}/),
  shape("slack-token", "xoxd-", /[A-Za-z\d%+/=]{20,600}/),
  shape(
    "slack-webhook",
    "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/",
    /[A-Z\d]{5,20}\/[A-Za-z\d/]{20,200}/,
    keepAnchor,
  ),
  shape(
    "discord-webhook",
    "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
    /\d{5,25}\/[\w-]{30,100}/,
    keepAnchor,
  ),
  shape("teams-webhook", "/IncomingWebhook/", /[\da-f]{32}\/[\w/-]{36,200}/, keepAnchor),
  shape("discord-token", "MTA MTE MTI MTM MTQ MTU", /[\w-]{21,25}\.[\w-]{6}\.[\w-]{27,40}/),
  shape("facebook-token", "EAA", /[A-Za-z\d]{90,400}(?![+/=])/, loose),
  shape("twitter-token", "AAAAAAAAAAAAAAAAAAAAA", /[A-Za-z\d]{0,40}%[A-Za-z\d%]{50,140}/, loose),
  shape("telegram-token", ":AA", /[\w-]{32,34}(?![\w-])/, { lead: /\d{8,10}/ }),

  shape("stripe-key", "sk_live_ sk_test_ sk_prod_ sk_org_ rk_live_ rk_test_ rk_prod_", /[A-Za-z\d]{16,255}/),
  shape("stripe-key", "sk_org_live_ sk_org_test_", /[A-Za-z\d]{16,255}/),
  shape("stripe-webhook-secret", "whsec_", /[A-Za-z\d+/]{24,128}={0,2}/),
  shape("square-token", "sq0atp- sq0csp-", /[\w-]{22,60}/),
  shape("paddle-key", "pdl_live_ pdl_sdbx_", /\w{40,80}/),
  shape("polar-token", "polar_oat_ polar_pat_ polar_at_ polar_whs_", /[A-Za-z\d]{32,64}/),
  shape("plaid-token", "access-sandbox- access-production-", /[\da-f-]{36}/),
  shape("braintree-token", "access_token$production$ access_token$sandbox$", /[a-z\d]{16}\$[\da-f]{32}/),
  shape("mercado-pago-token", "APP_USR-", /\d{10,20}-\d{6}-[\da-f]{32}-\d{6,12}/),
  shape("flutterwave-key", "FLWSECK- FLWSECK_TEST-", /[\da-h]{32}(?:-\w{0,16}X)?/),
  shape("shippo-token", "shippo_live_ shippo_test_", /[\da-f]{40}/),
  shape("shopify-token", "shpat_ shpca_ shppa_ shpss_", /[\da-fA-F]{32}/),

  shape("anthropic-key", "sk-ant-", /(?:[a-z]{2,10}\d\d-[\w-]{16}|[\w-]{40})[\w-]{0,400}/),
  shape("openai-key", "sk-proj- sk-svcacct- sk-admin- sk-None- sk-service-", /[\w-]{20,400}/, loose),
  shape("openrouter-key", "sk-or-v1-", /[\da-f]{40,64}/),
  shape("openai-key", "sk-", /[A-Za-z\d]{20,200}/, loose),
  shape("api-key", "sk-", /[\w-]{32,200}/, loose),
  shape("hugging-face-token", "hf_ api_org_", /[A-Za-z\d]{30,64}/, loose),
  shape("hugging-face-token", "hf_oauth_ hf_jwt_", /[\w.-]{30,2000}/, loose),
  shape("groq-key", "gsk_", /[A-Za-z\d]{48,60}/),
  shape("xai-key", "xai-", /[A-Za-z\d]{60,100}/),
  shape("perplexity-key", "pplx-", /[A-Za-z\d]{40,60}/),
  shape("replicate-token", "r8_", /[A-Za-z\d]{37}/, loose),
  shape("nvidia-key", "nvapi-", /[\w-]{60,80}/),
  shape("langsmith-key", "lsv2_pt_ lsv2_sk_", /[\da-f]{32}_[\da-f]{10}/),
  shape("pinecone-key", "pcsk_", /\w{50,100}/),
  shape("tavily-key", "tvly-", /(?:dev-|prod-)?[A-Za-z\d]{32,64}/),
  shape("cerebras-key", "csk-", /[a-z\d]{40,64}/, loose),
  shape("fireworks-key", "fw_", /[A-Za-z\d]{22,40}/, loose),
  shape("together-key", "tgp_v1_", /[\w-]{40,64}/),
  shape("voyage-key", "pa-", /[\w-]{43}(?![\w-])/, loose),
  shape("jina-key", "jina_", /[\w-]{56,64}/, loose),
  shape("llama-cloud-key", "llx-", /[A-Za-z\d]{44,56}/),
  shape("firecrawl-key", "fc-", /[\da-f]{32}\b/, loose),
  shape("brave-key", "BSA", /[\w-]{28}(?![\w+/=-])/, loose),
  shape("apify-token", "apify_api_", /[A-Za-z\d]{32,48}/),
  shape("browserbase-key", "bb_live_ bb_test_", /[\w-]{24,48}/, loose),
  shape("e2b-key", "e2b_", /[\da-f]{40}/),
  shape("runpod-key", "rpa_", /[A-Za-z\d]{40,56}/),
  shape("mem0-key", "m0-", /[A-Za-z\d]{32,48}/, loose),
  shape("context7-key", "ctx7sk-", /[\da-f-]{36}/),
  shape("wandb-key", "wandb_v1_", /\w{60,100}/),
  shape("kaggle-token", "KGAT_", /[\da-f]{32}/),

  shape("crates-token", "cio", /[A-Za-z\d]{32}(?![\w+/=-])/, loose),
  shape("clojars-token", "CLOJARS_", /[a-z\d]{60}/),
  shape("jsr-token", "jsrp_ jsrw_ jsrd_", /[A-Za-z\d]{30,48}/),
  shape("npm-token", "npm_", /[A-Za-z\d]{36,64}/),
  shape("pypi-token", "pypi-Ag", /[\w-]{48}[\w-]*/),
  shape("rubygems-key", "rubygems_", /[\da-f]{48}/),
  shape("nuget-key", "oy2", /[a-z\d]{43}\b/, loose),
  shape("docker-token", "dckr_pat_ dckr_oat_", /[\w-]{24,64}/),
  shape("artifactory-token", "AKCp cmVmdGtu", /[A-Za-z\d]{56,80}/),

  shape("sendgrid-key", "SG.", /[\w-]{16,32}\.[\w-]{32,64}/, loose),
  shape("resend-key", "re_", /[A-Za-z\d]{8}_[A-Za-z\d]{24}|[A-Za-z\d]{32,40}/, loose),
  shape("mailersend-key", "mlsn.", /[\da-f]{64}/),
  shape("mailgun-key", "key-", /[\da-f]{32}(?![\w-])/, { lead: /(?<![\w/.-])/ }),
  shape("mailchimp-key", "-us", /\d{1,2}(?![\w-])/, { lead: /[\da-f]{32}/ }),
  shape("brevo-key", "xkeysib- xsmtpsib-", /[\da-f]{64}-[A-Za-z\d]{16}/),

  shape("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", /[\da-f]{64}/),
  shape("cloudflare-token", "cfut_ cfat_ cfk_", /[A-Za-z\d]{40,64}/),
  shape("cloudflare-token", "eyJhIjoi", /[A-Za-z\d+/]{120,200}={0,2}/),
  shape("docker-token", "SWMTKN-1-", /[a-z\d]{40,60}-[a-z\d]{20,30}/),
  shape("heroku-token", "HRKU-", /[\w-]{36,100}/),
  shape("netlify-token", "nfp_", /[A-Za-z\d]{36,40}/),
  shape("vercel-token", "vcp_ vci_ vca_ vcr_ vck_", /[A-Za-z\d]{24,80}/, loose),
  shape("vercel-token", "vercel_blob_rw_", /\w{30,80}/, loose),
  shape("render-key", "rnd_", /[A-Za-z\d]{24,48}/, loose),
  shape("deno-token", "ddp_ ddo_", /[A-Za-z\d]{36,48}/),
  shape("openshift-token", "sha256~", /[\w-]{43}/),
  shape("yandex-key", "AQVN y0_", /[\w-]{35,64}/, loose),
  shape("neon-key", "napi_", /[a-z\d]{48,72}/, loose),
  shape("neon-password", "npg_", /[A-Za-z\d]{12,16}\b/, loose),
  shape("aiven-password", "AVNS_", /[\w-]{16,24}/),
  shape("xata-key", "xau_", /[A-Za-z\d]{32,40}/),
  shape("astra-token", "AstraCS:", /[A-Za-z]{24}:[\da-f]{64}/),
  shape("motherduck-token", "mdp_", /[A-Za-z\d]{40,64}/, loose),
  shape("fly-token", "fm2_ fo1_", /[\w+/=-]{43}[\w+/=-]*/, loose),
  shape("alibaba-access-key-id", "LTAI", /[A-Za-z\d]{16,20}\b/, loose),
  shape("vault-token", "hvs. hvb. hvr.", /[\w-]{24,600}/, loose),
  shape("terraform-token", ".atlasv1.", /[\w=-]{60,100}/, { lead: /[A-Za-z\d]{14}/ }),
  shape("pulumi-token", "pul-", /[\da-f]{40}/),
  shape("doppler-token", "dp.pt. dp.st. dp.sa. dp.ct.", /(?:[\w-]{2,35}\.)?[A-Za-z\d]{40,44}/),
  shape("1password-token", "ops_eyJ", /[\w+/=-]{100}[\w+/=-]*/),
  shape("tailscale-key", "tskey-", /[a-z]{3,10}-[A-Za-z\d]{6,20}-[A-Za-z\d]{20,64}/),
  shape("databricks-token", "dapi", /[\da-f]{32}(?:-\d)?\b/),
  shape("supabase-key", "sbp_ sb_secret_", /[\w-]{30,64}/, loose),
  shape("planetscale-token", "pscale_tkn_ pscale_pw_ pscale_oauth_", /[\w-]{32,64}/),
  shape("grafana-token", "glsa_ glc_", /[\w+/]{32,400}={0,2}/, loose),
  shape("sentry-token", "sntrys_ sntryu_", /[\w+/=]{60,600}/),
  shape("new-relic-key", "NRAK- NRII- NRIQ-", /[\w-]{27,32}/),
  shape("new-relic-key", "NRAL", /(?![A-Za-z\d])/, { lead: /[\da-fA-FuxU]{36}/ }),
  shape("dynatrace-token", "dt0c01. dt0s01. dt0s16.", /[A-Z\d]{8,24}\.[A-Z\d]{64}/),
  shape("axiom-token", "xaat- xapt-", /[\da-f-]{36}/),
  shape("honeycomb-key", "hcaik_ hcbik_ hcxik_ hcxlk_", /[a-z\d]{58}/),
  shape("posthog-key", "phx_ phs_", /[A-Za-z\d]{36,64}/),
  shape("logfire-token", "pylf_v1_ pylf_v2_", /[\w-]{40,100}/),
  shape("launchdarkly-key", "sdk- api-", /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![\w./-])/, {
    lead: /(?<![\w/.-])/,
  }),
  shape("trigger-dev-key", "tr_dev_ tr_prod_ tr_stg_ tr_pat_", /[A-Za-z\d]{20,48}/, loose),
  shape("inngest-key", "signkey-", /[a-z]{4,10}-[\da-f]{32,64}/),
  shape("prefect-key", "pnu_ pnb_", /[A-Za-z\d]{36}/),
  shape("sourcegraph-token", "sgp_", /(?:\w{5,16}_)?[\da-f]{40}/),
  shape("sonar-token", "squ_ sqp_ sqa_", /[\da-f]{40}/),
  shape("circleci-token", "CCIPAT_ CCIPRJ_", /\w{40,80}/),
  shape("buildkite-token", "bkua_", /[\da-f]{40}/),
  shape("postman-key", "PMAK-", /[\da-f]{24}-[\da-f]{34}/),
  shape("linear-key", "lin_api_ lin_oauth_", /[A-Za-z\d]{40,64}/),
  shape("notion-token", "ntn_", /[A-Za-z\d]{40,50}/),
  shape("notion-token", "secret_", /[A-Za-z\d]{43}\b/, loose),
  shape("figma-token", "figd_", /[\w-]{40,60}/),
  shape("airtable-token", "pat", /[A-Za-z\d]{14}\.[\da-f]{64}/),
  shape("hubspot-token", "pat-na pat-eu", /\d-[\da-f-]{36}/),
  shape("contentful-token", "CFPAT-", /[\w-]{40,48}/),
  shape("typeform-token", "tfp_", /\w{40,64}/, loose),
  shape("dropbox-token", "sl.u. sl.B", /[\w-]{120}[\w-]*/),
  shape("mapbox-token", "sk.eyJ", /[\w-]{40,200}\.[\w-]{20,24}/),
  shape("salesforce-token", "!AQ !AR", /[\w.]{80,120}/, { lead: /00D[A-Za-z\d]{12,15}/ }),
  shape("zoho-token", "1000.", /[\da-f]{32}\.[\da-f]{32}/),
  shape("adobe-secret", "p8e-", /[\w-]{32}/, loose),

  // Many providers say in the prefix that a token is secret: `sk_…`, `acme_sk_…`, `acme_pat_…`.
  shape("api-key", "sk_", /(?:[a-z]{2,10}_){0,2}[A-Za-z\d-]{20}[\w-]{0,200}/, loose),
  shape("api-key", "_pat_ _api_ _key_ _secret_ _token_", /[A-Za-z\d]{32,200}(?![\w./-])/, {
    lead: /\b[a-z]{2,16}/,
    loose: true,
  }),

  shape("private-key", "AGE-SECRET-KEY-", /(?:PQ-)?1[A-Z\d]{50,200}/),
  // Base64 of a PEM line that begins a private key, as a kubeconfig or a Kubernetes secret holds it.
  shape(
    "private-key",
    "LS0tLS1CRUdJTiB",
    /(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI|FTkNSWVBU|EU0EgUFJJ)[A-Za-z\d+/]*={0,2}/,
  ),
];
