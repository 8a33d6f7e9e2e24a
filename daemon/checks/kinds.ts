// Which commands are checks: those that test, build or lint a project.
import { byName, wordSet } from "../policy/text.ts";

export type CheckKind = "test" | "build" | "lint";

type Recognise = (args: string[]) => CheckKind | undefined;

/** What scripts, targets and subcommands are usually called. The first row that fits decides. */
const NAMES: readonly [CheckKind, RegExp][] = [
  [
    "lint",
    /^(?:lint|type-?check|check[:_-]?(?:types?|format)|(?:fmt|format)[:_-]?check|tsc|clippy|vet|analyze|credo)\b/,
  ],
  ["test", /^(?:tests?|spec|e2e|coverage|check|verify|ci|nextest|unit-?tests?)(?:$|[:_.-]|[A-Z])/],
  ["build", /^(?:build|compile|assemble|package|all)(?:$|[:_.-]|[A-Z])/],
];

/** With one of these a command gives no verdict on the project. */
const NO_VERDICT = wordSet(`--help -h --version --dry-run --list --listTests --collect-only --co --fixtures --watch
  --watchAll --init --showConfig --print-config --if-present --no-run --exit-zero --ignore-errors -DskipTests`);

const RUNS_SCRIPT = wordSet("run run-script task");
/** The options of package managers and build tools whose value could be taken for a script or a target. */
const VALUED = wordSet("-C -f -F -x -p --prefix --filter --workspace --dir --cwd --directory --file --package");

function kindNamed(name = ""): CheckKind | undefined {
  const last = name.slice(name.startsWith(":") ? name.lastIndexOf(":") + 1 : 0);
  return /[:_-](?:watch|fix|clean)$/.test(last) ? undefined : NAMES.find(([, pattern]) => pattern.test(last))?.[0];
}

const operandsOf = (args: string[]): string[] =>
  args.filter((word, at) => !/^[-+]|^\w+=/.test(word) && !VALUED.has(args[at - 1] ?? ""));

const always = (kind: CheckKind) => (): CheckKind => kind;

/** Only with one of these subcommands or options. */
function only(kind: CheckKind, list: string): Recognise {
  const words = wordSet(list);
  return (args) => (args.some((word) => words.has(word)) ? kind : undefined);
}

const subcommand: Recognise = (args) => kindNamed(operandsOf(args)[0]);

function targets(args: string[]): CheckKind | undefined {
  const kinds = operandsOf(args).map(kindNamed);
  return kinds.includes("test") ? "test" : kinds.find(Boolean);
}

function make(args: string[]): CheckKind | undefined {
  if (args.some((word) => /^-[a-z]*[niq][a-z]*$|^--just-print$/.test(word))) return undefined;
  return operandsOf(args).every((word) => /^\d+$|\$/.test(word)) ? "build" : targets(args);
}

/** `npm ci` installs, and `npm run ci` checks. Other package managers also run a project's programs by name. */
function packageScript(args: string[]): CheckKind | undefined {
  const operands = operandsOf(args.filter((_, at) => args[at - 1] !== "-w" || at === args.length - 1));
  const [first = "", second] = operands.slice(operands[0] === "workspace" ? 2 : 0);
  if (RUNS_SCRIPT.has(first)) return kindNamed(second);
  if (first === "t") return "test";
  return first === "ci" ? undefined : (kindNamed(first) ?? PROGRAMS.get(first)?.(args.slice(args.indexOf(first) + 1)));
}

function scriptNamed(path = ""): CheckKind | undefined {
  const [, name] = /(?:^|\/)(?:run[_-]?)?([^/]+)\.(?:sh|bash|[cm]?[jt]s|py|rb|php)$/.exec(path) ?? [];
  return name !== undefined && /[._-](?:test|spec)$/.test(name) ? "test" : kindNamed(name);
}

function interpreter(args: string[]): CheckKind | undefined {
  const [script, next] = operandsOf(args);
  if (args.includes("--test") || (/(?:manage|setup)\.py$|artisan$/.test(script ?? "") && next === "test"))
    return "test";
  return args.includes("-c") ? undefined : scriptNamed(script);
}

const PROGRAMS: ReadonlyMap<string, Recognise> = byName<Recognise>({
  "npm pnpm yarn bun deno composer": packageScript,
  "make gmake ninja": make,
  "just task rake gradle gradlew mvn mvnw sbt turbo nx lerna": targets,
  "cargo go dotnet swift zig mix bazel bazelisk dart flutter stack cabal dune lein meson hatch rails": subcommand,
  "next vite ng astro nuxt": subcommand,
  "jest vitest mocha tap ava jasmine pytest py.test unittest nosetests tox nox rspec phpunit pest ctest bats prove":
    always("test"),
  "playwright xcodebuild": only("test", "test"),
  cypress: only("test", "run"),
  "eslint oxlint stylelint flake8 pylint mypy pyright rubocop shellcheck staticcheck hadolint actionlint yamllint":
    always("lint"),
  "biome ruff": only("lint", "check lint ci --check"),
  "prettier black isort rustfmt": only("lint", "--check --check-only"),
  "golangci-lint pre-commit": only("lint", "run"),
  "tsc vue-tsc tsgo": (args) => (args.includes("--noEmit") ? "lint" : "build"),
  "webpack rollup": always("build"),
  cmake: only("build", "--build"),
  docker: (args) => (args[0] === "build" ? "build" : undefined),
  "node tsx python python3 ruby php sh bash zsh": interpreter,
});

/** `program` is without its folder, and without wrappers such as `npx` or `timeout`. */
export function kindOfCheck(program: string, args: string[]): CheckKind | undefined {
  const kind = PROGRAMS.get(program)?.(args) ?? scriptNamed(program);
  return kind && !args.some((word) => NO_VERDICT.has(word)) ? kind : undefined;
}
