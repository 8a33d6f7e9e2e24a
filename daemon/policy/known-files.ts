// What files are known to hold or to do. Letter case is ignored, as macOS ignores it.
import { anyAgent, KNOWN_AGENTS } from "../../hosts/known-agents.ts";
import type { Noun } from "./nouns.ts";
import { ENV_FILE, NOBODY } from "./owners.ts";
import { anyOf, byPattern } from "./text.ts";

/** The owner of the secrets that a file or folder holds. */
export const credentialOwnerOf = byPattern([
  ["aws", /\/\.aws(?:$|\/(?!config$))/],
  ["github", /\/\.config\/gh(?:$|\/(?!config\.yml$))|\/\.config\/hub$/],
  ["gitlab", /\/\.config\/glab-cli/],
  ["google", /\/\.config\/gcloud(?:$|\/)|\/(?:service[-_]?account[\w-]*|application_default_credentials)\.json$/],
  ["azure", /\/\.azure(?:$|\/)/],
  ["npm", /\/\.npmrc$/],
  ["pypi", /\/\.pypirc$/],
  ["crates", /\/\.cargo\/credentials/],
  ["rubygems", /\/\.gem\/credentials$/],
  ["hugging-face", /\/\.?huggingface\/(?:stored_)?tokens?$/],
  ...KNOWN_AGENTS.flatMap(({ credentials, provider = NOBODY }): [string, RegExp][] =>
    credentials ? [[provider, credentials]] : [],
  ),
  [
    ENV_FILE,
    /\/\.env(?:rc|\*|\.(?!.*(?:example|sample|template|dist|defaults|schema)$)[\w.*-]+)?$|\/\.dev\.vars$|\/wp-config\.php$|\/prod\w*\.env$/,
  ],
  [
    ENV_FILE,
    /\/\.?(?:secrets?|credentials)\.(?:json|ya?ml|toml|env|tfvars)$|\/terraform\.tfvars$|\.tfstate$|\/config\/master\.key$/,
  ],
  [NOBODY, /\/\.ssh(?:$|\/(?!.*\.pub$|config|known_hosts|authorized_keys))|\/id_(?:rsa|dsa|ecdsa|ed25519)\*?$/],
  [
    NOBODY,
    /\/\.?netrc$|\/\.(?:git-credentials|pgpass|my\.cnf|vault-token|s3cfg|boto|terraformrc|databrickscfg|sentryclirc)$/,
  ],
  [NOBODY, /\/(?:\.(?:(?:ba|z)sh|python|psql|mysql|node_repl)|fish)_history$/],
  [NOBODY, /\/\.(?:gnupg|password-store|kube)(?:$|\/(?!cache))|\/\.docker(?:$|\/config\.json$)|\/\.m2\/settings\.xml$/],
  [
    NOBODY,
    /\/\.config\/(?:op|rclone|doctl|stripe|sops|netlify|configstore|solana|\.wrangler|containers\/auth\.json)(?:$|\/)/,
  ],
  [NOBODY, /\/\.(?:oci|fly|pulumi\/credentials\.json|composer\/auth\.json|kaggle)(?:$|\/)|com\.vercel\.cli\/auth/],
  [
    NOBODY,
    /\/credentials\.tfrc\.json$|\/Library\/(?:Keychains|Cookies|Messages|Mail)(?:$|\/)|\/\.local\/share\/keyrings/,
  ],
  [
    NOBODY,
    /\/(?:\.mozilla\/firefox|Firefox\/Profiles|\.config\/(?:google-chrome|chromium)|Support\/Google\/Chrome)(?:$|\/)/,
  ],
  [
    NOBODY,
    /\/Default\/(?:Network\/)?Cookies$|\/(?:Login Data|logins\.json|key4\.db|cookies\.sqlite)$|\.(?:kdbx|p12|pfx)$/,
  ],
  // Among a home's settings, whatever program it is for.
  [
    NOBODY,
    /^\/(?:home\/[^/]+|Users\/[^/]+|root)\/(?:\.[\w.-]+\/(?:[\w .-]+\/)?[\w.-]*(?:credential|token|auth|secret|cookie|connection|profiles)s?(?:\.(?:json|ya?ml|toml|txt|cfg|ini))?|(?:[A-Z]\w+\/)?[\w -]*(?:password|recovery.code|seed.phrase)s?\.(?:txt|csv|md))$/,
  ],
  [NOBODY, /\.(?:keystore|jks|p8|ppk)$|adminsdk[\w-]*\.json$|\/client_secret[\w.-]*\.json$/],
  [NOBODY, /\/\.gradle\/gradle\.properties$|\/globalStorage\/state\.vscdb$|\/config\/credentials\/\w+\.key$/],
  [NOBODY, /\/wallet\.dat$|\/\.(?:ethereum\/keystore|electrum|bitcoin)(?:$|\/)/],
  [NOBODY, /^\/etc\/(?:g?shadow|master\.passwd|ssh\/ssh_host_\w+_key|kubernetes\/admin\.conf)$/],
  [NOBODY, /^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets\//],
  [NOBODY, /(?:private|priv|[/_.-])key\.pem$|\/(?:private|server|tls|deploy|signing)[\w-]{0,32}\.key$/],
]);

export const SHELL_PROFILE = anyOf(
  /\/\.(?:bashrc|bash_(?:profile|login|logout|aliases)|profile|zshrc|zshenv|zprofile|zlogin|xprofile|xinitrc)$/,
  /\/\.config\/fish\/|\/\.oh-my-zsh\/custom\//,
);

/** What is written here runs, or lets somebody in, after the session is over. */
export const startupNounOf = byPattern<Noun>([
  ["@shell", SHELL_PROFILE],
  ["@shell", /^\/etc\/(?:profile|bash|zsh|ld\.so|environment|update-motd)|\/\.config\/environment\.d/],
  ["@shell", /\/(?:site|user)customize\.py$|\/site-packages\/[^/]+\.pth$/],
  ["@ssh-key", /\/\.ssh\/(?:authorized_keys2?|rc)$/],
  ["@ssh-config", /\/\.ssh\/config$/],
  ["@git-config", /\/\.config\/git\/config$|\/\.gitconfig$|\/\.git\/config$/],
  ["@hook", /\/\.git\/hooks(?:$|\/)/],
  ["@schedule", /^\/etc\/(?:cron|anacron|periodic)|^\/var\/(?:spool\/cron|at\/tabs)/],
  ["@service", /\/\.config\/(?:autostart|systemd)(?:$|\/)|\/Library\/Launch(?:Agents|Daemons)(?:$|\/)/],
  ["@service", /^\/etc\/(?:rc\.local|rc\d?\.d|init\.d|systemd|udev)|^(?:\/usr)?\/lib\/systemd/],
  ["@mcp", /\/(?:\.?mcp|\w{0,16}mcp[_-]\w+)\.json$/],
  ["@permissions", anyAgent("settings")],
  ["@instructions", anyAgent("instructions")],
]);

/** A project's files that its tools run unasked. They are edited all day, so only their content can tell. */
export const SELF_RUNNING = anyOf(
  /\/(?:(?:package|composer)\.json|\.envrc|\.gitlab-ci\.yml|Jenkinsfile|devcontainer\.json|conftest\.py|setup\.py|build\.rs)$/,
  /\/\.(?:github\/workflows|circleci|husky|githooks)\/|\/\.(?:pre-commit-config|lefthook)\.ya?ml$/,
  anyAgent("mixedSettings"),
);

/** These decide how a project is built, who may change it, and whom it lets in. */
export const GUARDS_PROJECT = anyOf(
  /\/(?:CODEOWNERS|Dockerfile|Makefile|\.gitignore|\.gitattributes|go\.mod|(?:docker-)?compose[\w.-]*\.ya?ml)$|\.(?:tf|rules)$/,
  /[/_.-](?:auth\w*|login|security|permissions?|middleware|cors|admin)[/_.-]/,
);

/** These say where a project's packages come from. */
export const PACKAGE_SOURCES =
  /\/(?:\.npmrc|\.yarnrc(?:\.yml)?|pip\.conf|requirements[\w-]*\.txt|package\.json|pyproject\.toml|Pipfile|Gemfile|composer\.json|Cargo\.toml|build\.gradle(?:\.kts)?|pom\.xml|nuget\.config|environment\.yml|\.pre-commit-config\.yaml|\.gitmodules|\.cargo\/config\.toml)$/i;

export const PRIVILEGE_FILE = /^\/etc\/(?:sudoers|doas|passwd|g?shadow|group|pam\.d|ssh|security|polkit|hosts$)/i;

export const OWN_SERVICE = /\/(?:systemd\/\w+|Launch\w+)\/[\w.-]*receipts[\w.-]*$/;

export const TEMPORARY = /^(?:\/var)?\/(?:tmp|folders|dev\/shm)\/(?!\*$)./i;

/** What a tool makes again by itself, below the user's home. */
export const CACHE = anyOf(
  /^\/(?:\.cache\/|\.npm(?:$|\/)|Library\/(?:Caches\/|Developer\/Xcode\/DerivedData)|\.gradle\/caches|go\/pkg\/)/,
  /^\/(?:\.m2\/repository|\.cargo\/registry|\.pnpm-store|\.yarn\/cache|\.bun\/install\/cache|\.nuget\/packages)/,
);

export const DEPENDENCY =
  /\/(?:node_modules|vendor|third[_-]party|(?:site|dist)-packages|Pods|\.cargo\/registry|pkg\/mod|gems)\//;

/** What a build or an install makes again, wherever it lies. */
export const GENERATED = anyOf(
  /\/(?:node_modules|__pycache__|\.?venv|Pods|DerivedData|[\w.*-]+\.egg-info|\.\w*_?cache|\.terraform)(?:$|\/)/,
  /\/\.(?:next|nuxt|turbo|svelte-kit|parcel-cache|vite|astro|angular|expo|gradle|tox|nyc_output|dart_tool|build|output)(?:$|\/)/,
  /\.(?:pyc|o|class|tsbuildinfo|DS_Store)$/,
);

/** The same, and what is meant to be thrown away, where it is in a project. Tried on the path from its root. */
export const DISPOSABLE = anyOf(
  GENERATED,
  /\/(?:dist|build|out|target|obj|_build|_site|coverage|htmlcov|vendor|deps|cache|logs?|generated|gen)(?:$|\/)/,
  /\/(?:test-results|playwright-report|storybook-static|__snapshots__|cmake-build[\w-]*|\.coverage)(?:$|\/)/,
  /\/[._]?(?:te?mp|scratch|debug|repro)(?![a-z])|[.-]lock(?:\.\w+)?$|~$/,
  /\.(?:log|tmp|bak|orig|rej|swp|out|pid|map|snap|tgz|whl|prof|test|exe|so)\*?$/,
);

/** Data that is rarely in git, and that nothing makes again. */
export const DATA =
  /\.(?:db|sqlite3?|duckdb|rdb|dump|tfstate)\*?$|\/(?:\w*data|uploads|backups?|storage|media)(?:\/\*)?$/i;
