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
}

function remove(flow: Flow, step: Step, removes: string[], isRecursive: boolean): void {
  const { workspace, action, budget } = flow;
  for (const path of pathsOf(step, removes)) touch(flow, step, path, effectsOfRemoving(path, isRecursive, workspace));
  for (const given of removes.filter((path) => isRecursive || hasWildcard(path))) {
    budget.checkTime();
    flow.find(step, effectsIfEmpty(given, step.invocation.cwd, action.text, workspace));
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
  if (removes) remove(flow, step, removes, isRecursive);
}
