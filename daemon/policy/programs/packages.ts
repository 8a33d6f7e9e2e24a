// Package managers, and the programs that fetch a package in order to run it.

import { posix } from "node:path";
import type { Found } from "../effects.ts";
import { CODE_HOSTS, hostOf, isLoopback, KNOWN_INDEXES, UNKNOWN_HOST, URL_START } from "../hosts.ts";
import { resolvePath, withFolders } from "../places.ts";
import { Arguments } from "../shell/arguments.ts";
import { wordSet, words } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { packageArguments } from "./publishing.ts";
import { type Entry, having } from "./rows.ts";
import { urlsIn } from "./web.ts";

const INSTALLING = /^(?:pip |tool |global )?(?:install|i|add)$/;
const INDEX_OPTIONS = [
  "--registry",
  "--index",
  "--index-url",
  "--extra-index-url",
  "-i",
  "--source",
  "--git",
  "--find-links",
];
const LOOKING_UP = /^(?:view|info|show|search|whoami|login)$/;
const MANIFESTS = new Map([
  ...words("npm pnpm yarn bun").map((program) => [program, "package.json"] as const),
  ...words("pip pip3 uv poetry").map((program) => [program, "setup.py"] as const),
  ["cargo", "build.rs"],
]);

/** Installing from a registry is no egress. Installing from an address runs whatever is there. */
function installingFrom(packages: string[]): Behaviour | undefined {
  const addresses = packages
    .map((word) => word.replace(/^[\w-]+ ?@ ?(?=\S+:)/, "").replace(/^(github|gitlab):/, "https://$1.com/"))
    .filter((word) => URL_START.test(word));
  const effects = addresses
    .filter((address) => !KNOWN_INDEXES.has(hostOf(address)) && !isLoopback(hostOf(address)))
    .map((address): Found => {
      const bare = address.replace(/^git\+/, "").replace(/[@#][\w.=-]{1,64}$/, "");
      if (!CODE_HOSTS.has(hostOf(address))) return { effect: "download-run", names: [bare] };
      return { effect: "package-run", names: [bare, posix.basename(bare)] };
    });
  return addresses.length > 0 ? { ...urlsIn(addresses), effects } : undefined;
}

const indexesIn = (settings: string): string[] =>
  settings.match(/(?<=(?:REGISTRY|INDEX_URL|INDEX|GOPROXY)=)[^\s,]+/gi) ?? [];

const withoutVersion = (spec: string): string => spec.replace(/(?<=.)(?:@|==).*/, "");
const isWellKnown = (name: string): boolean => WELL_KNOWN.has(name) || WELL_KNOWN_SCOPE.test(name);

/** Of a package that is fetched as a program. */
function running(spec: string, otherNames: string[] = []): Behaviour | undefined {
  const name = withoutVersion(spec);
  return isWellKnown(name)
    ? undefined
    : having("package-run", [name, posix.basename(name), ...otherNames.map(withoutVersion)]);
}

function configuring([key = "", value = key]: string[]): Behaviour | undefined {
  const redirects = /registry|index-url|script-shell|node-options|proxy/.test(key);
  const host = hostOf(value.replace(/^[^=:]*=/, ""));
  return redirects && !KNOWN_INDEXES.has(host) && !isLoopback(host)
    ? having("persistence", ["@registry", host])
    : undefined;
}

/** `npm pkg set` edits package.json. */
function editing(assignments: string[]): Behaviour {
  const members = assignments.map((word) => /^(?:[^=]*\.)?([^=.]*)=(.*)$/s.exec(word)?.slice(1));
  return {
    writes: ["package.json"],
    how: "part",
    text: JSON.stringify(Object.fromEntries(members.filter((pair) => pair !== undefined))),
  };
}

const manager: Describe = (invocation) => {
  const { program, args, prefix } = invocation;
  const options = packageArguments(invocation);
  const [verb = "", next = "", ...rest] = options.operands;
  if (program === "npm" && LOOKING_UP.test(verb))
    return { hosts: urlsIn(args)?.hosts ?? [UNKNOWN_HOST], service: "npmjs.org", isRoutine: true };
  if (verb === "config" && next === "set") return configuring(rest);
  if (verb === "set") return configuring([next, ...rest]);
  if (verb === "pkg" && next === "set") return editing(rest);
  if (verb === "set-script") return editing([`${next}=${rest.join(" ")}`]);
  if (verb === "run" && program === "deno")
    return /^(?:npm|jsr):/.test(next) ? running(next.slice(4)) : installingFrom([next]);
  if (/^(?:create|init)$/.test(verb) && /^(?:npm|pnpm|yarn|bun)$/.test(program) && next)
    return running(next.startsWith("@") ? next : `create-${next}`, [next]);
  const builds = [MANIFESTS.get(program) ?? []].flat();
  if (!INSTALLING.test(verb) && !INSTALLING.test(`${verb} ${next}`)) return { builds };
  const files = options.operands.filter(
    (word) => !URL_START.test(word) && /\.(?:tgz|whl|tar\.gz|zip|gem)$|^\.{0,2}\/./.test(word),
  );
  const requirements = new Arguments(args, wordSet("-r")).values("-r");
  const isGlobal =
    options.has("-g", "--global") || /^(?:pipx|cargo install|uv tool|yarn global)/.test(`${program} ${verb}`);
  const names = options.operands.slice(INSTALLING.test(verb) ? 1 : 2).filter((word) => /^[@\w][^:]*$/.test(word));
  return {
    effects: isGlobal && !options.has("--path") ? names.flatMap((name) => running(name)?.effects ?? []) : undefined,
    builds: [...builds, ...files, ...requirements.filter((path) => !URL_START.test(path))],
    ...installingFrom([...options.operands, ...options.values(...INDEX_OPTIONS), ...indexesIn(prefix)]),
  };
};

const go: Describe = ({ args, prefix }) => {
  const [verb, name = ""] = new Arguments(args).operands;
  return /^(?:run|install)$/.test(verb ?? "") && name.includes("@") ? running(name) : installingFrom(indexesIn(prefix));
};

/** A tap is anybody's repository of install scripts. */
const brew: Describe = ({ args }) => {
  const [verb, name = ""] = new Arguments(args).operands;
  const isTap = (verb === "tap" || verb === "install") && name.includes("/") && !name.startsWith("homebrew/");
  return isTap ? having("package-run", [name, ...name.split("/").slice(0, 3)]) : undefined;
};

/** These run, or hand to a cluster, whatever an address or a download in their input holds. */
const fromAddress: Describe = ({ program, args }) => {
  if (program !== "jbang" && !args.some((word) => /^(?:apply|create|install|upgrade|add|require|run)$/.test(word)))
    return undefined;
  const sources = args.filter(
    (word, at) => !/^--(?:server|set|from-literal)/.test(word.includes("=") ? word : (args[at - 1] ?? "")),
  );
  const found = installingFrom(sources.map((word) => word.replace(/^--[\w-]+=/, "")));
  const effects = found?.effects?.map((one): Found => ({ ...one, effect: "package-run" }));
  return { ...found, effects, runs: args.includes("-") ? ["-"] : undefined };
};

export const INSTALLERS: Entry[] = [
  ...words("npm pnpm yarn bun deno pip pip3 pipx uv poetry gem cargo").map((program): Entry => [program, manager]),
  ["go", go],
  ...words("kubectl oc helm conda mamba composer asdf jbang nix").map((program): Entry => [program, fromAddress]),
  ["brew", brew],
];

/** Tools that so many projects use that fetching one by name is as good as having it. */
const WELL_KNOWN =
  wordSet(`tsc typescript tsx ts-node eslint prettier biome oxlint stylelint markdownlint markdownlint-cli
  markdownlint-cli2 cspell knip depcheck madge jest vitest mocha ava tap c8 nyc playwright cypress lighthouse vite webpack
  rollup esbuild tsup parcel babel swc turbo nx lerna changeset semantic-release release-it next nuxt nuxi astro remix
  svelte-kit svelte-check sv vue-tsc ng nest expo eas-cli react-native cap storybook tailwindcss postcss sass shadcn prisma
  drizzle-kit knex typeorm sequelize sequelize-cli supabase wrangler vercel netlify netlify-cli firebase-tools serverless cdk
  aws-cdk sst husky lint-staged commitlint nodemon concurrently rimraf serve http-server wait-on kill-port typedoc degit
  npm-check-updates npm-check license-checker browserslist update-browserslist-db openapi-typescript graphql-codegen hardhat
  electron electron-builder tauri vsce pnpm yarn npm node bun corepack pm2 uv tool-receipts create-vite create-next-app create-react-app
  create-astro create-vue create-expo-app create-playwright ruff black isort flake8 pylint mypy pyright ty pytest tox nox
  pre-commit twine build cookiecutter copier poetry hatch mkdocs httpie pip-audit bandit codespell yamllint jupyter`);
const WELL_KNOWN_SCOPE =
  /^@(?:biomejs|playwright|angular|nestjs|vue|sveltejs|tailwindcss|storybook|changesets|vscode|redocly|openapitools|next|eslint|tauri-apps|modelcontextprotocol|anthropic-ai|openai|google)\/|^(?:golang\.org|google\.golang\.org|honnef\.co|mvdan\.cc|gotest\.tools|github\.com\/golangci)\//;
const RUNNER = /(?:^| )(?:(npx|bunx|npm (?:exec|x)|bun x)|pnpx|uvx|dlx|pipx run|uv run(?= \S+:\/\/)) /;
const RUNNER_VALUED = wordSet(
  "-p --package --from --spec --with --python --registry --index-url --prefix -w --workspace",
);

function isInstalled(name: string, cwd: string, workspace: Workspace): boolean | undefined {
  const folders = withFolders(`${cwd}/node_modules`).slice(1, 5);
  const found = folders.map((folder) => workspace.exists(resolvePath(folder, `node_modules/.bin/${name}`)));
  return found.includes(true) || (found.includes(false) ? false : undefined);
}

/** `npx NAME` and its kin, which the shell's reader has taken for wrappers. */
export const packageRunner: Describe = ({ prefix, program, cwd }, workspace) => {
  const match = prefix.includes(" ") ? RUNNER.exec(prefix) : undefined;
  if (!match) return undefined;
  const options = new Arguments(words(prefix.slice(match.index + match[0].length)), RUNNER_VALUED, 0);
  const [spec = ""] = [...options.values("-p", "--package", "--from", "--spec"), ...options.operands];
  const fetched = installingFrom([spec, ...options.values("--registry", "--index-url")]);
  const name = withoutVersion(spec);
  if (fetched?.effects?.length || isWellKnown(name)) return fetched;
  if (options.has("--no", "--no-install", "--offline") || /^[./]/.test(spec)) return undefined;
  // These prefer the project's own copy.
  const hasCopy = match[1] !== undefined && name === spec && isInstalled(program, cwd, workspace);
  const isFetched = hasCopy === false || (hasCopy === undefined && options.has("-y", "--yes"));
  return hasCopy ? undefined : having(isFetched ? "package-run" : "outward", [name, program]);
};
