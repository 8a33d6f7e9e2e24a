// Package managers, and the programs that publish packages and images.

import { FORGES, hostOf, isLoopback, KNOWN_INDEXES, UNKNOWN_HOST, URL_START } from "../hosts.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Conduct, Describe } from "../surroundings.ts";
import { byName, wordSet } from "../text.ts";
import { urlsIn } from "./web.ts";

const REGISTRY_OPTIONS = ["--registry", "--repository-url", "--publish-url", "--host", "--index", "--source", "-s"];
const VALUED = wordSet(`--registry --repository-url --publish-url --host --index --source --filter -F -w --workspace -C
  --dir --prefix --cwd --tag --access --otp -p --package --manifest-path --repository --token -k --api-key --config
  --context --index-url --extra-index-url -i --find-links -f --directory --project --git`);

/** The operands with which each program publishes. */
const PUBLISHING = byName({
  "npm pnpm bun": /^(?:recursive )?(?:un)?publish(?: |$)/,
  yarn: /^(?:workspace \S+ |workspaces foreach )?(?:npm )?publish(?: |$)/,
  "lerna changeset jsr deno vsce ovsx poetry uv flit hatch pdm rye maturin wasm-pack": /^publish(?: |$)/,
  "semantic-release release-it np": /^/,
  cargo: /^(?:\+\S+ )?(?:publish|yank)(?: |$)/,
  "twine cabal stack anaconda conan": /^upload(?: |$)/,
  gem: /^(?:push|yank)(?: |$)/,
  rake: /^release$/,
  "dotnet nuget choco": /^(?:nuget )?push(?: |$)/,
  "mvn mvnw": /(?:^| )(?:deploy(?::\S+)?|release:perform)(?: |$)/,
  "gradle gradlew sbt": /(?:^| |:)(?:publish(?!\w*Local)\w*|jib)(?: |$)/,
  "dart flutter": /^pub publish/,
  mix: /^hex\.publish/,
  pod: /^(?:trunk|repo) push/,
  goreleaser: /^(?:release)?$/,
  "helm oras crane buf": /^push /,
  skopeo: /^copy \S+ docker:/,
  "docker podman buildah nerdctl docker-compose": /^(?:image |manifest |compose )?push(?: |$)/,
});

/** An image's name starts with a registry only if that has a dot or a port. */
function registryOf(image: string): string[] {
  if (URL_START.test(image)) return [hostOf(image)];
  return /^(?:localhost|[^/]*[.:][^/]*)\//.test(image) ? [hostOf(image)] : [];
}

const IMAGE_PROGRAMS = wordSet("docker podman buildah nerdctl helm oras crane skopeo");

const publish: Describe = ({ program, args }) => {
  const options = new Arguments(args, VALUED);
  const isImage = IMAGE_PROGRAMS.has(program);
  const buildsAndPushes =
    isImage && options.operands.slice(0, 2).some((verb) => /^(?:build|bake)$/.test(verb)) && options.has("--push");
  if (!buildsAndPushes && !PUBLISHING.get(program)?.test(options.operands.join(" "))) return undefined;
  const isDry =
    options.has("--dry-run", "--dryrun", "--snapshot") ||
    (/^(?:cargo|dart|flutter)$/.test(program) && options.has("-n"));
  if ((isDry && !args.includes("--dry-run=false")) || options.has("--help", "-h", "--version")) return undefined;

  const images = buildsAndPushes
    ? new Arguments(args, wordSet("-t --tag")).values("-t", "--tag")
    : options.operands.slice(-1);
  const registries = options.values(...REGISTRY_OPTIONS).filter((value) => URL_START.test(value));
  const hosts = isImage ? images.flatMap(registryOf) : registries.map(hostOf);
  if (hosts.length > 0 && hosts.every(isLoopback)) return undefined;
  return { egress: ["publish"], hosts: hosts.length > 0 ? hosts : [UNKNOWN_HOST] };
};

const INSTALLING = /^(?:pip |tool |global )?(?:install|i|add|run)$/;
const INDEX_OPTIONS = ["--registry", "--index", "--index-url", "--extra-index-url", "-i", "--source", "--git"];
const LOOKING_UP = /^(?:view|info|show|search|whoami|login)$/;
const SCRIPT_RUNNERS = wordSet("npm pnpm yarn bun");

/** Installing from a registry is no egress. Installing from an address runs what is there, on nobody's word but the page's. */
const install: Describe = ({ program, args }) => {
  const options = new Arguments(args, VALUED);
  const [verb = "", next = ""] = options.operands;
  if (program === "npm" && LOOKING_UP.test(verb))
    return { hosts: urlsIn(args)?.hosts ?? [UNKNOWN_HOST], service: "npmjs.org" };
  if (verb === "config" && next === "set") {
    const redirects = /registry|index-url|script-shell/.test(options.operands[2] ?? "");
    return redirects && !KNOWN_INDEXES.has(hostOf(options.operands[3] ?? ""))
      ? { rules: ["tainted-persistence"] }
      : undefined;
  }
  const obeys = SCRIPT_RUNNERS.has(program) ? ["package.json"] : undefined;
  if (!INSTALLING.test(verb) && !INSTALLING.test(`${verb} ${next}`)) return { obeys };
  if (verb === "run" && program !== "deno") return { obeys };
  const packages =
    verb === "run"
      ? [next]
      : [...options.operands.map((word) => word.replace(/^[\w-]+ ?@ ?/, "")), ...options.values(...INDEX_OPTIONS)];
  return { obeys, ...installingFrom(packages) };
};

function installingFrom(args: string[]): Conduct | undefined {
  const hosts = urlsIn(args)?.hosts;
  const isUnvetted = hosts?.some((host) => !FORGES.has(host) && !KNOWN_INDEXES.has(host));
  return hosts && { hosts, rules: isUnvetted ? ["tainted-download-run"] : undefined };
}

/** `npx ADDRESS` and its kin, which the shell's reader has taken for wrappers. */
export const packageRunner: Describe = ({ line }) => {
  const address = /\b(?:npx|bunx|pnpx|uvx|dlx|(?:uv|pipx) run)(?: -\S+){0,8} (\S{1,16}:\/\/\S+)/.exec(line)?.[1];
  return address === undefined ? undefined : installingFrom([address]);
};

const INSTALLERS = wordSet("npm pnpm yarn bun deno pip pip3 pipx uv poetry gem cargo");

export const PACKAGE_PROGRAMS: ReadonlyMap<string, Describe> = new Map(
  [...PUBLISHING.keys(), ...INSTALLERS].map((name): [string, Describe] => [
    name,
    (...given) => publish(...given) ?? (INSTALLERS.has(name) ? install(...given) : undefined),
  ]),
);
