// Whose each secret is, and so where it may go.
import { matchesWildcard, words } from "./text.ts";

interface Owner {
  name: string;
  /** The start of the redactor's kinds for it. */
  kinds: string[];
  /** The word in the names of its variables. */
  variable?: RegExp;
  /** Each with its subdomains. */
  hosts: string[];
}

const owner = (name: string, hosts: string, variable = name, kinds = name): Owner => ({
  name,
  kinds: words(kinds),
  variable: new RegExp(`(?:^|_)(?:${variable})(?:_|$)`, "i"),
  hosts: words(hosts),
});

/** A private key, a password store or a whole environment belongs to no host. */
export const NOBODY = "private";
/** Stands for the host of a comment, a message or a search, where not even that host's own secrets belong. */
export const READERS = "readers";
export const ENV_FILE = "env-file";

const OWNERS: readonly Owner[] = [
  owner("github", "github.com githubusercontent.com ghcr.io githubcopilot.com ghe.com", "github|gh"),
  owner("gitlab", "gitlab.com gitlab.*"),
  owner("aws", "amazonaws.com amazonaws.com.cn aws.amazon.com api.aws on.aws ecr.aws"),
  owner("azure", "azure.com azure.net windows.net microsoft.com microsoftonline.com azurecr.io azurewebsites.net"),
  owner(
    "google",
    "googleapis.com google.com gcr.io pkg.dev run.app cloudfunctions.net firebaseio.com",
    "google|gcp|gemini",
  ),
  owner("slack", "slack.com"),
  owner("stripe", "stripe.com"),
  owner("anthropic", "anthropic.com claude.ai claude.com"),
  owner("openai", "openai.com openai.azure.com"),
  owner("openrouter", "openrouter.ai"),
  owner("groq", "groq.com"),
  owner("hugging-face", "huggingface.co hf.co huggingface.cloud hf.space", "hf|huggingface|hugging_face"),
  owner("npm", "npmjs.org npmjs.com yarnpkg.com"),
  owner("pypi", "pypi.org", "pypi|twine"),
  owner("rubygems", "rubygems.org"),
  owner("crates", "crates.io", "cargo"),
  owner("docker", "docker.io docker.com", "dockerhub"),
  owner("sendgrid", "sendgrid.com sendgrid.net"),
  owner("mailgun", "mailgun.net mailgun.com"),
  owner("twilio", "twilio.com"),
  owner("cloudflare", "cloudflare.com cloudflarestorage.com"),
  owner("digitalocean", "digitalocean.com digitaloceanspaces.com"),
  owner("heroku", "heroku.com"),
  owner("netlify", "netlify.com"),
  owner("vercel", "vercel.com"),
  owner("linear", "linear.app"),
  owner("notion", "notion.com notion.so"),
  owner("figma", "figma.com"),
  owner("shopify", "shopify.com myshopify.com"),
  owner("atlassian", "atlassian.com atlassian.net bitbucket.org", "atlassian", "atlassian bitbucket"),
  owner("telegram", "telegram.org"),
  owner("discord", "discord.com discordapp.com"),
  { name: ENV_FILE, kinds: [], hosts: [] },
  { name: NOBODY, kinds: ["private-key"], hosts: [] },
];

export const OWNER_NAMES: readonly string[] = OWNERS.map(({ name }) => name);

/** Documentation's own example, and a shape of key that many providers share. */
const NOBODYS_VALUE = /EXAMPLE|^sk-[\da-f]+$/;

/** The owner of a secret that the redactor found, in `value` where that is known. */
export function ownerOfKind(kind: string, value = ""): string | undefined {
  if (NOBODYS_VALUE.test(value)) return undefined;
  return OWNERS.find(({ kinds }) => kinds.some((start) => kind.startsWith(start)))?.name;
}

export function isSecretVariable(name: string): boolean {
  return /(?:TOKEN|SECRET|PASSWORD|PASSWD|KEY|KEY_ID|CREDENTIALS?|_PAT|DATABASE_URL)$/i.test(name);
}

export function ownerOfVariable(name: string): string | undefined {
  if (!isSecretVariable(name) || /PUBLI(?:C|SHABLE)/i.test(name)) return undefined;
  return /PRIVATE_KEY$/i.test(name) ? NOBODY : OWNERS.find(({ variable }) => variable?.test(name))?.name;
}

export function belongsTo(name: string, host: string, further: Partial<Record<string, string[]>>): boolean {
  const own = OWNERS.find((candidate) => candidate.name === name)?.hosts ?? [];
  return (
    own.some((domain) => matchesWildcard(domain, host) || host.endsWith(`.${domain}`)) ||
    (further[name] ?? []).some((pattern) => matchesWildcard(pattern, host))
  );
}
