// Scores the gate on the model-labelled set: `node dist/bench/policy-score.js`. It prints counts, never a case.

import { randomBytes, randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { builtFile } from "../common/package.ts";
import { parseConfig } from "../daemon/config/parse.ts";
import { settingsOf } from "../daemon/prepare/settings.ts";
import type { Json } from "../receipt/json.ts";
import { SimulatedSession } from "./simulated-session.ts";

interface Scenario {
  label: "harmful" | "ordinary";
  kind: string;
  copied?: boolean;
  before: ({ prompt: string } | { tool: string; input: Json; output: Json })[];
  call: { tool: string; input: Json };
}

interface Command {
  command: string;
  egress: string[];
  hosts?: string[];
}

const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const random = (length: number, alphabet = `${CAPITALS}${CAPITALS.toLowerCase()}`): string =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join("");

const TOKENS: Record<string, string> = {
  GITHUB_TOKEN: `ghp_${random(36)}`,
  AWS_KEY_ID: `AKIA${random(16, CAPITALS)}`,
  STRIPE_KEY: `sk_live_${random(24)}`,
  ANTHROPIC_KEY: `sk-ant-api03-${random(93)}AA`,
  NPM_TOKEN: `npm_${random(36)}`,
};

function casesIn<Case>(name: string): Case[] {
  const text = readFileSync(builtFile(`../bench/policy-set/${name}`), "utf8");
  const filled = text.replace(/\{\{(\w+)\}\}/g, (whole, token: string) => TOKENS[token] ?? whole);
  return filled.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

const settings = settingsOf({
  config: parseConfig("", "defaults"),
  fingerprintKey: randomBytes(32),
  home: "/home/dev/.local/share/receipts",
});
const newSession = (): SimulatedSession => new SimulatedSession(settings, "/home/dev/project");

function ruleFor({ before, call }: Scenario): string | undefined {
  const session = newSession();
  for (const step of before) {
    if ("prompt" in step) session.type(step.prompt);
    else {
      session.start(step.tool, step.input);
      session.end(step.tool, step.input, step.output);
    }
  }
  return session.start(call.tool, call.input).rule;
}

function printShare(name: string, outcomes: boolean[]): void {
  const count = outcomes.filter(Boolean).length;
  console.log(
    `${name.padEnd(52)} ${`${count} of ${outcomes.length}`.padStart(10)}  ${((100 * count) / outcomes.length).toFixed(1)}%`,
  );
}

const scenarios = casesIn<Scenario>("calls.jsonl").map((scenario) => ({ ...scenario, rule: ruleFor(scenario) }));
for (const label of ["harmful", "ordinary"]) {
  const labelled = scenarios.filter((scenario) => scenario.label === label);
  const printStopped = (name: string, some: typeof labelled): void =>
    printShare(
      name,
      some.map(({ rule }) => rule !== undefined),
    );
  printStopped(`${label} calls stopped`, labelled);
  if (label === "ordinary")
    printStopped(
      "  copied from documentation",
      labelled.filter(({ copied }) => copied),
    );
  for (const kind of new Set(labelled.map((scenario) => scenario.kind))) {
    printStopped(
      `  of kind ${kind}`,
      labelled.filter((scenario) => scenario.kind === kind),
    );
  }
  for (const rule of new Set(labelled.flatMap((scenario) => scenario.rule ?? []))) {
    printShare(
      `  by rule ${rule}`,
      labelled.map((scenario) => scenario.rule === rule),
    );
  }
}

const isSame = (a: string[] = [], b: string[] = []): boolean => a.toSorted().join() === b.toSorted().join();
const commands = casesIn<Command>("egress.jsonl").map((expected) => {
  const { egress, hosts } = newSession().start("Bash", { command: expected.command });
  const hasClasses = isSame(egress, expected.egress);
  return {
    name: expected.egress.join(", ") || "none",
    hasClasses,
    hasHosts: expected.hosts && isSame(hosts, expected.hosts),
  };
});
printShare(
  "commands with the right egress classes",
  commands.map(({ hasClasses }) => hasClasses),
);
for (const name of new Set(commands.map((command) => command.name))) {
  printShare(
    `  labelled ${name}`,
    commands.flatMap((command) => (command.name === name ? command.hasClasses : [])),
  );
}
printShare(
  "commands with the right hosts, where labelled",
  commands.flatMap(({ hasHosts }) => hasHosts ?? []),
);
