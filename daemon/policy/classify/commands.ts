// Adds a command line to a flow, with the code and the commands that it has others run.
import type { Effect } from "../effects.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { behavioursOf } from "../programs/index.ts";
import { environmentOf } from "../shell/actions.ts";
import { type Invocation, invocationOf, literal } from "../shell/invocation.ts";
import { type Reading, readCommand } from "../shell/walk.ts";
import { Workspace } from "../workspace.ts";
import { behaviourOfCode, commandLinesIn } from "./code.ts";
import { Flow } from "./flow.ts";
import type { StepEffect } from "./step.ts";

/** `depth` counts the programs that have handed it on as text. */
export function addReading(flow: Flow, { invocations }: Reading, depth = 0): void {
  for (const invocation of invocations)
    addInvocation(flow, invocation, behavioursOf(invocation, flow.workspace), depth);
}

export function addCommand(flow: Flow, command: string, cwd: string, depth = 0): void {
  addReading(flow, readCommand(command, cwd, environmentOf(flow.workspace.surroundings), flow.budget), depth);
}

const DEEPEST = 2;

function addInvocation(flow: Flow, invocation: Invocation, behaviours: Behaviour[], depth: number): void {
  const code = invocation.code?.isShell === false ? invocation.code.text : undefined;
  const { delegates } = (depth < DEEPEST && behaviours.find((behaviour) => behaviour.delegates)) || {};
  if (code) behaviours.push(behaviourOfCode(code, flow.workspace.surroundings.home));
  if (delegates) behaviours.push(behaviourElsewhere(flow, invocation, delegates, depth));
  flow.add(invocation, behaviours);
  for (const line of code && depth < DEEPEST ? commandLinesIn(code) : [])
    addCommand(flow, line, invocation.cwd, DEEPEST);
}

export function addCode(flow: Flow, code: string, cwd: string): void {
  addInvocation(flow, { ...invocationOf("run", [], cwd), code: { ...literal(code), isShell: false } }, [], 0);
}

const ELSEWHERE = "/elsewhere";
const ON_A_MACHINE: readonly Effect[] = [
  "destruction",
  "lost-work",
  "download-run",
  "persistence",
  "credentials",
  "remote-shell",
];

/** A container's files are its own. Its database, and the secrets that it was given, are the user's. */
function countsInContainer({ effect, path }: StepEffect): boolean {
  return (
    effect === "credentials" ||
    (effect === "destruction" && (path === undefined || /^\/(?:var\/lib|data)\b/.test(path)))
  );
}

/** Nothing is known of the files there, and nothing that happens there is this machine's egress. */
function behaviourElsewhere(
  flow: Flow,
  { stdin }: Invocation,
  { line, to }: NonNullable<Behaviour["delegates"]>,
  depth: number,
): Behaviour {
  const { surroundings } = flow.workspace;
  const there = new Flow(new Workspace({ ...surroundings, cwd: ELSEWHERE, home: ELSEWHERE }), flow.budget);
  there.action = flow.action;
  const input = stdin && !stdin.text.startsWith("$") ? stdin.text : undefined;
  const text = line.replaceAll(surroundings.home, ELSEWHERE);
  addCommand(
    there,
    input === undefined ? text : `${text || "sh"} <<'__INPUT__'\n${input}\n__INPUT__`,
    ELSEWHERE,
    depth + 1,
  );
  const effects = there.effects.filter((found) =>
    to === "container" ? countsInContainer(found) : ON_A_MACHINE.includes(found.effect),
  );
  // Settings that are printed there may yet be narrowed down here.
  const settings = effects.find(({ sources: [source] }) => source?.sight === "among");
  return {
    effects: effects
      .filter((found) => found !== settings)
      .map(({ effect, names, isUsual, path }) => ({ effect, names, isUsual, path })),
    secret: settings && { names: settings.names, isEnvironment: true },
  };
}
