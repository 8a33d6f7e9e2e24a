// The format of `apply_patch`, which several agents give to the same models.
import type { Action } from "./model.ts";

type Write = Extract<Action, { kind: "write" }>;

/** The clients trim a line before they look for a heading, and some of them need no space after its colon. */
const HEADING = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;
const EFFECTS: Record<string, Write["effect"]> = {
  "Add File": "create",
  "Update File": "edit",
  "Delete File": "delete",
};

/** One for each file. A file that moves is deleted, and replaces whatever has its new name. */
export function actionsOfPatch(patch = ""): Action[] {
  const files: { write: Write; added: string[] }[] = [];
  for (const line of patch.split("\n")) {
    const [, verb = "", path] = (line.includes("*** ") && HEADING.exec(line.trim())) || [];
    const last = files.at(-1);
    if (path !== undefined) {
      if (verb === "Move to" && last) last.write.effect = "delete";
      files.push({ write: { kind: "write", path: path.trim(), effect: EFFECTS[verb] ?? "replace" }, added: [] });
    } else if (line.startsWith("+")) last?.added.push(line.slice(1));
  }
  return files.map(({ write, added }) => (write.effect === "delete" ? write : { ...write, text: added.join("\n") }));
}
