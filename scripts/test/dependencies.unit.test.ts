import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { ROOT } from "../../test-support/shared.ts";

const read = (name) => JSON.parse(readFileSync(join(ROOT, name), "utf8"));

t.test("users get the tested version of each dependency, since their install ignores the lock file", async (t) => {
  const { packages } = read("package-lock.json");
  for (const [name, wanted] of Object.entries(read("package.json").dependencies))
    t.equal(wanted, packages[`node_modules/${name}`].version, name);
});
