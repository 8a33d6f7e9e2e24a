import { Arguments } from "../../daemon/policy/shell/arguments.ts";
import type { Invocation } from "../../daemon/policy/shell/invocation.ts";
import { byName, wordSet } from "../../daemon/policy/text.ts";
import { readingsOf } from "./invocations.ts";

export interface Package {
  manager: string;
  /** As the command gives it, with any version. */
  name: string;
}

/** The operands with which each program installs the packages that follow. */
const VERBS: Record<string, string> = {
  "npm pnpm bun": "install|i|add",
  yarn: "(?:global |workspace \\S+ )?add",
  "pip pip3 pipx gem brew apt apt-get dnf yum zypper conda mamba micromamba snap": "install",
  uv: "add|pip install|tool install",
  "poetry pdm rye pixi bundle apk": "add",
  "cargo deno": "add|install",
  go: "get|install",
  composer: "(?:global )?require",
  dotnet: "add (?:\\S+ )?package|tool install",
  "dart flutter": "pub add",
};
const INSTALLS = byName(
  Object.fromEntries(Object.entries(VERBS).map(([programs, verbs]) => [programs, new RegExp(`^(?:${verbs})(?= |$)`)])),
);

/** A command that installs a package has one of these. */
export const INSTALLING_TEXTS = ["install", " add ", " i ", " get ", " require "] as const;
const MAY_INSTALL = new RegExp(`\\b(?:${[...INSTALLS.keys()].join("|")})\\b`);

const VALUED =
  wordSet(`--registry --prefix --cwd --dir -C --filter -F --workspace --tag --requirement -r --constraint -c
  --index-url --extra-index-url --index -i --find-links --target -t --python -p --group -G --features --version -v --vers
  --path --git --branch --rev --root --channel -n --name --source -o --directory --project --package --extra --omit`);
/** `-w` names a workspace to npm, and takes no value for pnpm. */
const VALUED_FOR_NPM = new Set([...VALUED, "-w"]);

function packagesOfProgram(invocation: Invocation): Package[] {
  const isModule = /^python[\d.]*$/.test(invocation.program) && invocation.args[0] === "-m";
  const [program = "", ...args] = isModule ? invocation.args.slice(1) : [invocation.program, ...invocation.args];
  const options = new Arguments(args, program === "npm" ? VALUED_FOR_NPM : VALUED);
  const verb = INSTALLS.get(program)?.exec(options.operands.join(" "))?.[0];
  if (verb === undefined || options.has("--dry-run", "--help", "-h")) return [];
  // A folder or a file is the project's own.
  const names = options.operands.slice(verb.split(" ").length).filter((name) => /^[@\w]/.test(name));
  return names.map((name) => ({ manager: program.replace(/3$|-get$/, ""), name }));
}

/** The packages that a command line names. What a lock file or a list of requirements brings is not known. */
export function packagesInstalledBy(command: string): Package[] {
  if (!MAY_INSTALL.test(command)) return [];
  const invocations = readingsOf({ actions: [{ kind: "shell", command }] }).flatMap((reading) => reading.invocations);
  return [
    ...new Map(invocations.flatMap(packagesOfProgram).map((one) => [`${one.manager} ${one.name}`, one])).values(),
  ];
}
