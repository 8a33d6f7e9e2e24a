// Programs that run the rest of their arguments as a command.
import { byName, wordSet } from "../text.ts";
import { Arguments } from "./arguments.ts";
import { joined, literal, UNKNOWN, type Value } from "./invocation.ts";

interface Wrapper {
  valued?: ReadonlySet<string>;
  /** It wraps only with one of these as its first operand. */
  verbs?: ReadonlySet<string>;
  /** How many operands come before the command, the verb included. */
  skip?: number;
  /** Options whose value is a command line, and those whose value is the folder to run in. */
  line?: string[];
  folder?: string[];
  /** With one of these options it runs nothing. */
  idle?: string[];
  /** It hands its operands to a shell, joined. */
  joins?: true;
  elevates?: true;
}

const takes = (valued: string, rest: Wrapper = {}): Wrapper => ({ valued: wordSet(valued), ...rest });
const after = (verbs: string, valued = "", skip = 1): Wrapper => takes(valued, { verbs: wordSet(verbs), skip });

const WRAPPERS = byName<Wrapper>({
  "sudo doas pkexec run0": takes("-u -g -h -p -C -D -R -T -U --user --group --chdir", {
    elevates: true,
    folder: ["-D", "--chdir"],
  }),
  "su runuser": takes("-c --command -s -g -u", { elevates: true, line: ["-c", "--command"], skip: 1 }),
  env: takes("-u --unset -C --chdir -S --split-string", { line: ["-S", "--split-string"], folder: ["-C", "--chdir"] }),
  command: { idle: ["-v", "-V"] },
  "builtin nohup setsid unbuffer chronic busybox noglob torsocks corepack cross-env fakeroot": {},
  exec: takes("-a"),
  time: takes("-f -o --format --output"),
  "nice ionice stdbuf caffeinate": takes("-n -c -i -o -e -t -w --adjustment"),
  "strace ltrace proxychains proxychains4 sshpass xvfb-run": takes("-o -e -p -s -f -n -P"),
  "timeout gtimeout": takes("-s -k --signal --kill-after", { skip: 1 }),
  "taskset chrt chroot": { skip: 1 },
  flock: takes("-w -E -c --timeout --command", { skip: 1, line: ["-c", "--command"] }),
  script: takes("-c --command", { skip: 1, line: ["-c", "--command"] }),
  watch: takes("-n --interval", { joins: true }),
  retry: takes("-t -d --times --delay"),
  "xargs parallel": takes("-I -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter --arg-file --jobs"),
  "npx bunx pnpx uvx": takes("-p --package -c --call --from --with", { line: ["-c", "--call"] }),
  "npm pnpm yarn bun bundle": after("exec dlx x", "--filter -F -C --dir --prefix -w --workspace --package"),
  "uv poetry pipenv pdm hatch pipx rye conda mamba micromamba": after(
    "run",
    "--with --python -p -n --name --project --spec",
  ),
  "op doppler infisical dotenvx": after("run", "--env-file -p -c --project --config --env"),
  "direnv aws-vault": after("exec", "", 2),
  dotenv: takes("-e -f -c -v"),
  "nix-shell": takes("--run --command", { line: ["--run", "--command"], skip: 99 }),
  tmux: { ...after("new new-session new-window split-window", "-s -n -t -c"), joins: true },
  screen: takes("-S"),
});

export const isWrapper = (program: string): boolean => WRAPPERS.has(program);

export interface Unwrapped {
  words: Value[];
  elevated: boolean;
  folders: string[];
  assignments: Value[];
}

export function programOf(word: string): string {
  const name = word.slice(word.lastIndexOf("/") + 1);
  // `npx vercel@latest`
  const bare = name.indexOf("@") > 0 ? name.slice(0, name.indexOf("@")) : name;
  return bare.includes("$") ? bare : bare.toLowerCase();
}

export const throughShell = (line: Value): Value[] => [literal("sh"), literal("-c"), line];

/** What xargs makes of its command and its input. */
function withInput(words: Value[], options: Arguments, stdin: Value | undefined): Value[] {
  const { text = UNKNOWN, from = [] } = stdin ?? {};
  const [placeholder] = options.values("-I");
  if (placeholder) {
    const line = text.trim().split("\n", 1)[0]?.slice(0, 256) ?? "";
    return words.map((word) =>
      word.text.includes(placeholder) ? { text: word.text.replaceAll(placeholder, () => line), from } : word,
    );
  }
  return words.concat(text.split(/\s+/).flatMap((item) => (item ? [{ text: item, from }] : [])));
}

/** Takes one wrapper off `command`. False where it starts with none. */
export function unwrap(command: Unwrapped, stdin: Value | undefined): boolean {
  const { words } = command;
  const program = programOf(words[0]?.text ?? "");
  const isModule = words[1]?.text === "-m" && /^python[\d.]*$/.test(program);
  if (isModule) command.words = words.slice(2);
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return isModule;

  const { valued, verbs, skip = 0, line = [], folder = [], idle = [] } = wrapper;
  const rest = words.slice(1);
  const options = new Arguments(
    rest.map(({ text }) => text),
    valued,
    skip,
  );
  if (options.has(...idle) || (verbs && !verbs.has(options.operands[0] ?? ""))) return false;
  command.elevated ||= wrapper.elevates === true;
  command.folders.push(...options.values(...folder));

  let inner = rest.slice(options.places[skip] ?? rest.length);
  const firstOther = inner.findIndex(({ text }) => !/^\w+=|^-$/.test(text));
  command.assignments = command.assignments.concat(firstOther < 0 ? inner : inner.slice(0, firstOther));
  inner = firstOther < 0 ? [] : inner.slice(firstOther);

  const [text] = options.values(...line);
  if (text !== undefined) inner = throughShell(joined([{ ...joined(rest, ""), text }, ...inner], " "));
  else if (inner.length === 0) return false;
  else if (wrapper.joins) inner = throughShell(joined(inner, " "));
  else if (program === "xargs" || program === "parallel") inner = withInput(inner, options, stdin);
  command.words = inner;
  return true;
}
