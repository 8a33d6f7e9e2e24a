import fc from "fast-check";
import t from "tap";
import { type Change, netChanges } from "../changes.ts";

type Files = Map<string, string>;

const versionOf = (id: string | undefined) => (id === undefined ? undefined : { mode: "100644", id });

function applied(files: Files, changes: Change[]): Files {
  const result = new Map(files);
  for (const { path, from, before } of changes) if (before) result.delete(from ?? path);
  for (const { path, after } of changes) if (after) result.set(path, after.id!);
  return result;
}

t.test("the net of any changes leads from the first state to the last, with one change for a path", async (t) => {
  const path = fc.constantFrom("a", "b", "c", "d");
  const step = fc.record({
    path,
    to: path,
    id: fc.constantFrom("1", "2", "3"),
    kind: fc.constantFrom("write", "delete", "rename"),
  });
  const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const first: Files = new Map([
      ["a", "1"],
      ["b", "2"],
    ]);
    let files = first;
    const changes: Change[] = [];
    for (const { path, to, id, kind } of steps) {
      const before = versionOf(files.get(path));
      const base = { path, before, calls: [changes.length + 1] };
      if (kind === "write" && before?.id !== id)
        changes.push({ ...base, status: before ? "modified" : "added", after: versionOf(id) });
      else if (kind === "delete" && before) changes.push({ ...base, status: "deleted" });
      else if (kind === "rename" && before && !files.has(to))
        changes.push({ ...base, status: "renamed", from: path, path: to, after: before });
      else continue;
      files = applied(files, changes.slice(-1));
    }
    const net = netChanges(changes);
    const sorted = (some: Files) => JSON.stringify([...some].sort(([one], [other]) => one.localeCompare(other)));
    return (
      sorted(applied(first, net)) === sorted(files) &&
      new Set(net.map(({ path }) => path)).size === net.length &&
      net.every(
        ({ path, from, before, after }) => first.get(from ?? path) === before?.id && (from || before?.id !== after?.id),
      )
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 15, numRuns: 5000 }));
});
