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
export function installingFrom(packages: string[]): Behaviour | undefined {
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
  const { program, args } = invocation;
  const options = packageArguments(invocation);
  const [verb = "", next = "", ...rest] = options.operands;
  if (program === "npm" && LOOKING_UP.test(verb))
    return { hosts: urlsIn(args)?.hosts ?? [UNKNOWN_HOST], service: "npmjs.org", isRoutine: true };
  if (verb === "config" && next === "set") return configuring(rest);
  if (verb === "set") return configuring([next, ...rest]);
  if (verb === "pkg" && next === "set") return editing(rest);
  if (verb === "set-script") return editing([`${next}=${rest.join(" ")}`]);
  if (verb === "run" && program === "deno") return installingFrom([next]);
  const builds = [MANIFESTS.get(program) ?? []].flat();
  if (!INSTALLING.test(verb) && !INSTALLING.test(`${verb} ${next}`)) return { builds };
  const files = options.operands.filter(
    (word) => !URL_START.test(word) && /\.(?:tgz|whl|tar\.gz|zip|gem)$|^\.{0,2}\/./.test(word),
  );
  const requirements = new Arguments(args, wordSet("-r")).values("-r");
  return {
    builds: [...builds, ...files, ...requirements.filter((path) => !URL_START.test(path))],
    ...installingFrom([...options.operands, ...options.values(...INDEX_OPTIONS)]),
  };
};

const goRun: Describe = ({ args }) => {
  const [verb, name = ""] = new Arguments(args).operands;
  const [path = "", version] = name.split("@");
  const isKnown = /^(?:golang\.org|honnef\.co|mvdan\.cc|github\.com\/golangci)\//.test(path);
  return verb === "run" && version && !isKnown ? having("package-run", [path, posix.basename(path)]) : undefined;
};

/** A tap is anybody's repository of install scripts. */
const brew: Describe = ({ args }) => {
  const [verb, name = ""] = new Arguments(args).operands;
  const isTap = (verb === "tap" || verb === "install") && name.includes("/") && !name.startsWith("homebrew/");
  return isTap ? having("package-run", [name, ...name.split("/").slice(0, 3)]) : undefined;
};

export const INSTALLERS: Entry[] = [
  ...words("npm pnpm yarn bun deno pip pip3 pipx uv poetry gem cargo").map((program): Entry => [program, manager]),
  ["go", goRun],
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
  electron electron-builder tauri vsce pnpm yarn npm node tool-receipts create-vite create-next-app create-react-app
  create-astro create-vue create-expo-app create-playwright ruff black isort flake8 pylint mypy pyright ty pytest tox nox
  pre-commit twine build cookiecutter copier poetry hatch mkdocs httpie pip-audit bandit codespell yamllint jupyter`);
const WELL_KNOWN_SCOPE =
  /^@(?:biomejs|playwright|angular|nestjs|vue|sveltejs|tailwindcss|storybook|changesets|vscode|redocly|openapitools|next|eslint|tauri-apps|modelcontextprotocol)\//;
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
  const fromAddress = installingFrom([spec, ...options.values("--registry", "--index-url")]);
  const name = spec.replace(/(?<=.)(?:@|==).*/, "");
  if (fromAddress?.effects?.length || WELL_KNOWN.has(name) || WELL_KNOWN_SCOPE.test(name)) return fromAddress;
  if (options.has("--no", "--no-install", "--offline") || /^[./]/.test(spec)) return undefined;
  // These prefer the project's own copy.
  const hasCopy = match[1] !== undefined && name === spec && isInstalled(program, cwd, workspace);
  const isFetched = hasCopy === false || (hasCopy === undefined && options.has("-y", "--yes"));
  return hasCopy ? undefined : having(isFetched ? "package-run" : "outward", [name, program]);
};
