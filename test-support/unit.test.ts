// Every unit test in one process, since starting one takes longer than most of them do.
import { fileURLToPath } from "node:url";
import t from "tap";
import { filesIn } from "./files.ts";

/** The sources, or their bundles if this is one. */
const folder = fileURLToPath(new URL("..", import.meta.url));

// tap ends a run when it has nothing left to do, as it would between two imports.
await t.test("the unit tests load", async () => {
  for (const file of filesIn(folder, /\.unit\.test\.[jt]s$/)) await import(file);
});
