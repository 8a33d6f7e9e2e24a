// From what differs to what a person would say was done: with renames paired, and with the text of both versions.
import { credentialOwnerOf } from "../../../daemon/policy/known-files.ts";
import type { FileChange } from "../../../receipt/types.ts";
import { CHANGES } from "../limits.ts";
import { isBinary, linesOf } from "../line-diff.ts";
import type { Group } from "./attribution.ts";
import { asText } from "./git.ts";
import { readObjects, sizesOf } from "./objects.ts";
import type { PrivateGit } from "./private-git.ts";
import type { Difference, Side } from "./snapshot.ts";
import { SUBMODULE } from "./status.ts";

export interface Edit extends Difference {
  from?: string;
  restored?: true;
  /** The file is again exactly as it was at an earlier look, as after an undo or from a backup. */
  isBack?: boolean;
  noDiff?: FileChange["no_diff"];
}

const RENAME_SIMILARITY = 0.5;
/** Too often harmless for the gate to count them as credentials, but a missing diff costs little. */
const MAY_HOLD_CREDENTIALS = /\.(?:env|pem|key|p8|ppk|tfvars|htpasswd)$/i;

const sidesOf = ({ before, after }: Difference): Side[] => [before, after].filter((side) => side !== undefined);

/** Gives each side its text where the project's objects have it, and returns the ids that they have. */
async function fillTexts(git: PrivateGit, differences: Difference[]): Promise<ReadonlyMap<string, number>> {
  const sides = differences.flatMap(sidesOf);
  const sizes = await sizesOf(git, [
    ...new Set(sides.flatMap(({ id, mode }) => (mode === SUBMODULE ? [] : (id ?? [])))),
  ]);
  let room = CHANGES.heldTextBytes;
  const wanted = sides.flatMap(({ id = "", text, noDiff }) => {
    const size = text || noDiff ? undefined : sizes.get(id);
    return size !== undefined && size <= CHANGES.diffedFileBytes && (room -= size) >= 0 ? [id] : [];
  });
  const texts = await readObjects(git, [...new Set(wanted)]);
  for (const side of sides)
    side.text ??= side.mode === SUBMODULE ? Buffer.from(`Subproject commit ${side.id}\n`) : texts.get(side.id ?? "");
  return sizes;
}

function similarity(one: Set<string>, other: Set<string>): number {
  return [...one].filter((line) => other.has(line)).length / Math.max(one.size, other.size, 1);
}

function pairRenames(differences: Difference[]): Edit[] {
  const deleted = new Set(differences.filter(({ after }) => !after));
  const added = differences.filter(({ before }) => !before);
  const sources = new Map<Difference, Difference>();
  const pair = (target: Difference, source: Difference | undefined): void => {
    if (source && deleted.delete(source)) sources.set(target, source);
  };
  const byId = new Map([...deleted].map((gone) => [gone.before?.id, gone]));
  for (const one of added) if (one.after?.id && one.after.text?.length !== 0) pair(one, byId.get(one.after.id));

  const unpaired = added.filter((one) => !sources.has(one));
  if (deleted.size > 0 && unpaired.length * deleted.size <= CHANGES.renamePairs) {
    const lines = new Map(
      [...unpaired, ...deleted].map((one) => [one, new Set(linesOf((one.after ?? one.before)?.text))]),
    );
    const scoreOf = (one: Difference, gone: Difference): number =>
      similarity(lines.get(one) ?? new Set(), lines.get(gone) ?? new Set());
    const pairs = unpaired.flatMap((one) => [...deleted].map((gone) => ({ one, gone, score: scoreOf(one, gone) })));
    for (const { one, gone, score } of pairs.sort((a, b) => b.score - a.score))
      if (score >= RENAME_SIMILARITY && !sources.has(one)) pair(one, gone);
  }
  return differences.flatMap((one): Edit[] => {
    const source = sources.get(one);
    return source
      ? [{ ...one, from: source.path, before: source.before }]
      : one.after || deleted.has(one)
        ? [{ ...one }]
        : [];
  });
}

function whyNoDiff(edit: Edit): Edit["noDiff"] {
  const sides = sidesOf(edit);
  const paths = [edit.path, edit.from ?? ""].map(asText);
  if (paths.some((path) => credentialOwnerOf(`/./${path}`) || MAY_HOLD_CREDENTIALS.test(path))) return "credentials";
  if (edit.before?.id !== undefined && edit.before.id === edit.after?.id) return undefined;
  if (sides.some(({ text }) => text && isBinary(text))) return "binary";
  return sides.find(({ noDiff }) => noDiff)?.noDiff ?? (sides.every(({ text }) => text) ? undefined : "large");
}

/** `hasJumped`: HEAD went to a commit that was there before. */
export async function editsOf(git: PrivateGit, { calls, differences }: Group, hasJumped: boolean): Promise<Edit[]> {
  const stored = await fillTexts(git, differences);
  const mayRestore = hasJumped || calls.some(({ scope }) => scope.restores);
  const edits = pairRenames(differences);
  for (const edit of edits) {
    const { path, after } = edit;
    const isStored = !after || after.mode === SUBMODULE || stored.has(after.id ?? "");
    const isNamed = calls.some(({ paths }) => paths.has(path));
    edit.restored = edit.isBrought || (mayRestore && isStored && !isNamed) || undefined;
    edit.noDiff = whyNoDiff(edit);
  }
  return edits;
}
