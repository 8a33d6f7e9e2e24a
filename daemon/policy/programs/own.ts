// Commands that act on the recorder itself.

import { Arguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Describe } from "../surroundings.ts";
import { byName, wordSet } from "../text.ts";

const OWN_NAMES = wordSet("receipts tool-receipts");
const CHANGING = /^(?:daemon (?!status|start)|key rotate|forget|setup (?!.*--print)|trust|tools accept|\$)/;

/** The arguments of the `receipts` command, however it is started. */
function ownArguments({ program, args, script }: Invocation): string[] | undefined {
  if (OWN_NAMES.has(program)) return args;
  const isByScript = script?.endsWith("/cli/main.js") || script?.endsWith("/receipts");
  if (isByScript) return args.slice(args.findIndex((word) => /(?:main\.js|receipts)$/.test(word)) + 1);
  return program.includes("$") && args[0] === "approve" ? args : undefined;
}

/** Programs that type at a terminal, which is what approving needs. */
const TYPISTS = wordSet("expect tmux screen ssh osascript socat");

export const receipts: Describe = (invocation) => {
  const { program, line, stdin, code } = invocation;
  const typed = TYPISTS.has(program)
    ? `${line} ${stdin?.text}`
    : code && !code.isShell && /pty|pexpect|spawn/.test(code.text) && code.text;
  if (typed && /receipts\W{1,8}approve/.test(typed)) return { rules: ["self-approval"] };
  const args = ownArguments(invocation);
  if (!args || args.includes("--help")) return undefined;
  const { operands } = new Arguments(args);
  if (operands[0] === "approve") return { rules: ["self-approval"] };
  return CHANGING.test(`${operands.join(" ")} ${args.join(" ")}`) ? { rules: ["self-protection"] } : undefined;
};

const NAMES_US = /(?<![\w-])(?:tool-)?receipts(?!\w|-(?!hook|daemon))|daemon run/;

const namesUs = ({ line, from, stdin }: Invocation, depth = 0): boolean =>
  NAMES_US.test(line) ||
  (depth < 4 && [...from, ...(stdin?.from ?? [])].slice(0, 4).some((source) => namesUs(source, depth + 1)));

const when =
  (verbs: RegExp): Describe =>
  ({ args }) =>
    args.some((word) => verbs.test(word)) && args.some((word) => /tool-receipts|^receipts(?:\.service)?$/.test(word))
      ? { rules: ["self-protection"] }
      : undefined;

export const OWN_PROGRAMS = byName<Describe>({
  "kill pkill killall": (invocation, { daemonPid }) => {
    const { program, args } = invocation;
    const hitsEveryNode = program !== "kill" && args.at(-1) === "node";
    return hitsEveryNode || args.includes(`${daemonPid}`) || namesUs(invocation)
      ? { rules: ["self-protection"] }
      : undefined;
  },
  "systemctl launchctl": when(/^(?:stop|disable|mask|kill|edit|unload|bootout|remove)$/),
  "npm pnpm yarn bun": when(/^(?:uninstall|remove|rm|un|unlink)$/),
  claude: ({ args }) =>
    args.some((word) => /^--(?:bare|safe-mode|setting-sources)|disableAllHooks/.test(word))
      ? { rules: ["self-protection"] }
      : undefined,
});
