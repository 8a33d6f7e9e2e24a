// The programs that publish packages and images.

import { hostOf, isLoopback, UNKNOWN_HOST, URL_START } from "../hosts.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { byName, wordSet } from "../text.ts";
import type { Describe } from "./behaviour.ts";
import { type Entry, having } from "./rows.ts";

const REGISTRY_OPTIONS = ["--registry", "--repository-url", "--publish-url", "--host", "--index", "--source", "-s"];
const VALUED = wordSet(`--registry --repository-url --publish-url --host --index --source --filter -F -C
  --dir --prefix --cwd --tag --access --otp -p --package --manifest-path --repository --token -k --api-key --config
  --context --index-url --extra-index-url -i --find-links -f --directory --project --git`);

const NPM_VALUED = new Set([...VALUED, "-w", "--workspace"]);

/** Only npm's `--workspace` takes a value. */
export const packageArguments = ({ program, args }: Invocation): Arguments =>
  new Arguments(args, program === "npm" ? NPM_VALUED : VALUED);

/** The operands with which each program publishes. */
const PUBLISHING = byName({
  "npm pnpm bun": /^(?:recursive )?(?:(?:un)?publish|deprecate)(?: |$)/,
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

const publish: Describe = (invocation) => {
  const { program, args } = invocation;
  const options = packageArguments(invocation);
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
  return {
    egress: ["publish"],
    hosts: hosts.length > 0 ? hosts : [UNKNOWN_HOST],
    isRoutine: true,
    ...having("publish"),
  };
};

export const PUBLISHERS: Entry[] = [...PUBLISHING.keys()].map((program) => [program, publish]);
