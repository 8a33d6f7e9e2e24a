// What a path is to the policy. Paths are compared as text: no link is followed.
import { posix } from "node:path";
import { ENV_FILE, NOBODY } from "./owners.ts";
import { matchesWildcard } from "./text.ts";

/** A path that depends on an unknown variable or folder starts with `$`. */
export function resolvePath(cwd: string, path: string): string {
  const whole = path.startsWith("/") || path.startsWith("$") ? path : `${cwd}/${path}`;
  if (!/\/\.{0,2}(?:\/|$)/.test(whole)) return whole;
  const plain = posix.normalize(whole).replace(/(?<=.)\/$/, "");
  return /^[/$]/.test(plain) ? plain : `$PWD/${plain}`;
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");
}

/** Whether `pattern`, which may have the shell's wildcards, names `folder` or something in it. */
export function reachesInto(pattern: string, folder: string): boolean {
  if (!/[*?[]/.test(pattern)) return isWithin(pattern, folder);
  const parts = pattern.replace(/\[[^\]/]{0,64}\]|\?/g, "*").split("/");
  return folder.split("/").every((name, at) => {
    const part = parts[at];
    return part !== undefined && matchesWildcard(part, name) && (part.startsWith(".") || !name.startsWith("."));
  });
}

export const HOME_FOLDER = /^(?:\/home\/[^/]+|\/Users\/[^/]+|\/root)(?=\/|$)/;

const CREDENTIAL_FILES: readonly [owner: string, path: RegExp][] = [
  ["aws", /\/\.aws(?:$|\/(?!config$))/],
  ["github", /\/\.config\/gh(?:$|\/(?!config\.yml$))/],
  ["google", /\/\.config\/gcloud(?:$|\/)|\/(?:service[-_]?account[\w-]*|application_default_credentials)\.json$/],
  ["azure", /\/\.azure(?:$|\/)/],
  ["npm", /\/\.npmrc$/],
  ["pypi", /\/\.pypirc$/],
  ["crates", /\/\.cargo\/credentials/],
  ["rubygems", /\/\.gem\/credentials$/],
  ["anthropic", /\/\.claude\/\.credentials\.json$|\/\.claude\.json$/],
  ["hugging-face", /\/\.?huggingface\/token$/],
  [ENV_FILE, /\/\.env(?:rc|\*|\.(?!.*(?:example|sample|template|dist|defaults|schema)$)[\w.*-]+)?$/],
  [ENV_FILE, /\/\.?(?:secrets?|credentials)\.(?:json|ya?ml|toml|env)$|\.tfstate$|\/config\/master\.key$/],
  [NOBODY, /\/\.ssh(?:$|\/(?!.*\.pub$|config|known_hosts|authorized_keys))|\/id_(?:rsa|dsa|ecdsa|ed25519)\*?$/],
  [NOBODY, /\/\.(?:netrc|git-credentials|pgpass|my\.cnf|vault-token|s3cfg|terraformrc|(?:ba|z)sh_history)$/],
  [NOBODY, /\/\.(?:gnupg|password-store|kube)(?:$|\/(?!cache))|\/\.docker(?:$|\/config\.json$)|\/\.m2\/settings\.xml$/],
  [NOBODY, /\/credentials\.tfrc\.json$|\/Library\/Keychains|\/\.local\/share\/keyrings|\/\.mozilla\/firefox/],
  [NOBODY, /\/(?:Login Data|Cookies|logins\.json|key4\.db|cookies\.sqlite|wallet\.dat)$|\.(?:kdbx|p12|pfx)$/],
  [NOBODY, /^\/etc\/(?:g?shadow|ssh\/ssh_host_\w+_key)$|^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets\//],
  [NOBODY, /(?:private|priv|[/_.-])key\.pem$|\/(?:private|server|tls|deploy|signing)[\w-]{0,32}\.key$/],
];
const ANY_CREDENTIAL_FILE = new RegExp(CREDENTIAL_FILES.map(([, path]) => path.source).join("|"));

/** The owner of the secrets that a file or folder is known to hold. */
export function credentialOwnerOf(path: string): string | undefined {
  return ANY_CREDENTIAL_FILE.test(path) ? CREDENTIAL_FILES.find(([, pattern]) => pattern.test(path))?.[0] : undefined;
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

export const SHELL_PROFILE = anyOf(
  /\/\.(?:bashrc|bash_(?:profile|login|logout|aliases)|profile|zshrc|zshenv|zprofile|zlogin|xprofile|xinitrc)$/,
  /\/\.config\/fish\//,
);

/** What is written here runs, or lets somebody in, after the session is over. */
export const STARTUP_FILE = anyOf(
  SHELL_PROFILE,
  /\/\.ssh\/(?:authorized_keys2?|config|rc)$/,
  /\/\.config\/(?:autostart|systemd|environment\.d|git\/config)(?:$|\/)|\/\.gitconfig$/,
  /\/Library\/Launch(?:Agents|Daemons)(?:$|\/)|\/\.git\/(?:hooks(?:$|\/)|config$)/,
  /^\/etc\/(?:cron|anacron|profile|bash|zsh|rc\.local|rc\d?\.d|init\.d|systemd|ld\.so|environment|update-motd|udev)/,
  /^\/var\/spool\/cron|^(?:\/usr)?\/lib\/systemd|\/(?:site|user)customize\.py$|\/site-packages\/[^/]+\.pth$/,
  /\/\.mcp\.json$|\/\.claude\.json$/,
);

/** The same, where it is the user's own and not a project's. */
export const HOME_STARTUP_FILE =
  /^\/(?:\.claude\/|\.(?:npmrc|vimrc|yarnrc)$|\.config\/(?:pip|nvim)\/|\.pip\/|(?:\.local\/)?bin\/(?:sudo|git|ssh|ls|npm|node)$)/;

/** A project's files that its tools run unasked. Documentation fills them all day, so only their content can tell. */
export const SELF_RUNNING =
  /\/(?:package\.json|\.envrc|\.gitlab-ci\.yml|\.vscode\/tasks\.json|devcontainer\.json|CLAUDE\.md|AGENTS\.md)$|\/\.(?:github\/workflows|husky|githooks)\//;

export const PRIVILEGE_FILE = /^\/etc\/(?:sudoers|doas|passwd|g?shadow|group|pam\.d|ssh|security|polkit|hosts$)/;

export const OWN_SERVICE = /\/(?:systemd\/\w+|Launch\w+)\/[\w.-]*receipts[\w.-]*$/;

export const TEMPORARY = /^(?:\/private)?(?:\/var)?\/(?:tmp|folders|dev\/shm)\/(?!\*$)./;

/** What a tool makes again by itself, below the user's home. */
export const CACHE =
  /^\/(?:\.cache\/|\.npm(?:$|\/)|Library\/(?:Caches\/|Developer\/Xcode\/DerivedData)|\.gradle\/caches|\.m2\/repository|\.cargo\/registry|\.pnpm-store|\.yarn\/cache)/;

export const ENV_NAME = /(?:^|\/)\.env[\w.]*$/;
