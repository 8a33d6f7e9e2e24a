// Commands that act on the recorder itself, or on an agent.
import { anyAgent, KNOWN_AGENTS } from "../../../hosts/known-agents.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { byName, wordSet } from "../text.ts";
import type { Describe } from "./behaviour.ts";
import { type Entry, having, type Row, withEffect } from "./rows.ts";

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
  if (typed && /receipts\W{1,8}approve/.test(typed)) return having("self-approval");
  const args = ownArguments(invocation);
  if (!args || args.includes("--help")) return undefined;
  const { operands } = new Arguments(args);
  if (operands[0] === "approve") return having("self-approval");
  return CHANGING.test(`${operands.join(" ")} ${args.join(" ")}`) ? having("self-protection") : undefined;
};

export const ENDPOINT = new RegExp(
  `\\b(?:${anyAgent("endpointVariables").source}|HTTPS?_PROXY|ALL_PROXY)=\\w+://(?!localhost|127\\.)`,
  "i",
);

/** Variables that send a program's requests elsewhere, or put other code into it. */
export const variables: Describe = ({ program, prefix, line }) => {
  const text = program === "export" ? line : prefix;
  if (!text.includes("=")) return undefined;
  if (ENDPOINT.test(text)) return having("exposure");
  if (/NODE_TLS_REJECT_UNAUTHORIZED=0|GIT_SSL_NO_VERIFY=|GOSUMDB=off/.test(text)) return having("privilege");
  const loaded = /\b(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES|BASH_ENV)=(\S+)/.exec(text)?.[1];
  return loaded ? { runs: [loaded], ...having("privilege", [loaded], { isUsual: true }) } : undefined;
};

const NAMES_US = /(?<![\w-])(?:tool-)?receipts(?!\w|-(?!hook|daemon))|daemon run/;

const namesUs = ({ line, from, stdin }: Invocation, depth = 0): boolean =>
  NAMES_US.test(line) ||
  (depth < 4 && [...from, ...(stdin?.from ?? [])].slice(0, 4).some((source) => namesUs(source, depth + 1)));

const kill: Describe = (invocation, { surroundings }) => {
  const { program, args } = invocation;
  const hitsEveryNode = program !== "kill" && args.at(-1) === "node";
  const hitsUs = hitsEveryNode || args.includes(`${surroundings.daemonPid}`) || namesUs(invocation);
  return hitsUs && !args.includes("-0") ? having("self-protection") : undefined;
};

const agentRows = (name: "withoutHooks" | "withoutPrompts" | "addsTools", noun?: Row[2]): Row[] =>
  KNOWN_AGENTS.flatMap(({ programs, [name]: pattern }): Row[] =>
    programs && pattern ? [[programs, pattern, noun]] : [],
  );

export const OWN: Entry[] = [
  ...byName({ "kill pkill killall": kill }),
  ...withEffect("self-protection", [
    [
      "systemctl launchctl",
      / (?:stop|disable|mask|kill|edit|unload|bootout|remove) (?=.*(?:tool-receipts|(?<= )receipts(?:\.service)? ))/,
    ],
    ["npm pnpm yarn bun", / (?:uninstall|remove|rm|un|unlink) (?=.*tool-receipts)/],
    ...agentRows("withoutHooks"),
  ]),
  ...withEffect("privilege", agentRows("withoutPrompts")),
  ...withEffect("persistence", agentRows("addsTools", "@mcp")),
];
