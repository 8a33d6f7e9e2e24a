// Every unit test in one process, since starting one takes longer than most of them do.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { ROOT } from "./shared.ts";

function unitTestsIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory() && !/^(\.|node_modules$|dist$)/.test(entry.name))
      return unitTestsIn(join(folder, entry.name));
    return entry.name.endsWith(".unit.test.ts") ? [join(folder, entry.name)] : [];
  });
}

// tap ends a run when it has nothing left to do, as it would between two imports.
await t.test("the unit tests load", async () => {
  for (const file of unitTestsIn(ROOT)) await import(file);
});
