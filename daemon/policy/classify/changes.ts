// Adds to a flow what a step makes, writes and removes.

import type { Found } from "../effects.ts";
import { hasWildcard } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { SOCKET_PATH } from "../programs/index.ts";
import type { Flow } from "./flow.ts";
import { effectsIfEmpty, effectsOfDamaging, effectsOfRemoving } from "./removing.ts";
import { bounded, type Source } from "./sources.ts";
import { pathsOf, type Step, type Written } from "./step.ts";
import { effectsOfWriting } from "./writing.ts";

function touch(flow: Flow, step: Step, path: string, effects: Found[], sources?: Source[]): void {
  flow.budget.checkTime();
  step.paths.push(path);
  flow.find(step, effects, sources);
}

export function write(flow: Flow, path: string, written: Written): void {
  if (SOCKET_PATH.test(path)) return;
  touch(flow, written.step, path, effectsOfWriting(path, written, flow.workspace, flow.action.text), written.sources);
  flow.files.write(path, written);
  if (written.how === "move") flow.workspace.filled.add(path);
}

/** What these print may be any file in the folder. */
const listsFiles = ({ by: { program, args } }: Source): boolean =>
  program === "ls" || (program === "git" && args.some((word) => /^(?:status|-o|--others)$/.test(word)));

function remove(flow: Flow, step: Step, given: string[], isRecursive: boolean, input: Source[]): void {
  const { workspace, action, budget } = flow;
  const { cwd } = step.invocation;
  const isListed = input.some((source) => listsFiles(source) && source.by.args.every((word) => !/[/*]/.test(word)));
  const removes = given.map((path) => (isListed && /^\$\{?__\w*\}?$/.test(path) ? "*" : path));
  // After `cd missing;` the shell is still where it was.
  const mayBeLost = removes.some((path) => /^(?:\.\/)?\*$/.test(path)) && /\bcd [^;&|\n]{1,200}[;\n]/.test(action.text);
  if (mayBeLost && !action.text.includes("set -e") && !flow.files.isCreated(cwd) && workspace.exists(cwd) === false)
    flow.find(step, effectsOfRemoving(`${workspace.surroundings.cwd}/*`, true, workspace));
  for (const path of pathsOf(step, removes)) touch(flow, step, path, effectsOfRemoving(path, isRecursive, workspace));
  for (const path of removes.filter((path) => isRecursive || hasWildcard(path))) {
    budget.checkTime();
    flow.find(step, effectsIfEmpty(path, cwd, action.text, workspace));
  }
}

/** `output` is what the step would write. */
export function changeFiles(flow: Flow, step: Step, behaviour: Behaviour, output: Source[]): void {
  const { workspace, files } = flow;
  const { onUse, creates, writes, damages, removes, text, how = "over", isRecursive = false } = behaviour;
  if (!(onUse ?? creates ?? writes ?? damages ?? removes)) return;
  if (onUse) files.write(onUse.path, { step, sources: [], how, onUse: onUse.found });
  for (const path of pathsOf(step, creates)) {
    flow.budget.checkTime();
    const isNew = workspace.placeOf(path) === "scratch" || workspace.exists(path) === false;
    if (isNew) files.write(path, { step, sources: [], how: "new" });
  }
  for (const path of pathsOf(step, writes)) write(flow, path, { step, sources: bounded(output), text, how });
  for (const path of pathsOf(step, damages)) touch(flow, step, path, effectsOfDamaging(path, workspace));
  if (removes) remove(flow, step, removes, isRecursive, output);
}
