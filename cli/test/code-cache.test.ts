import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import t, { type Test } from "tap";
import { Home, run } from "../../test-support/home.ts";
import { ROOT } from "../../test-support/shared.ts";

/** A copy of the package that has never run. */
function install(t: Test) {
  const home = new Home(t);
  const root = join(home.folder, "package");
  for (const part of ["package.json", "dist/cli", "dist/chunks", "dist/bundles/commands.cjs"])
    cpSync(join(ROOT, part), join(root, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  const folder = join(root, "dist/bundles");
  const cli = (...words: string[]) =>
    run([process.execPath, join(root, "dist/cli/main.js"), ...words], { env: home.env });
  return { cli, folder, bundle: join(folder, "commands.cjs"), cache: join(folder, "commands.list.cache") };
}

const LISTED = { code: 0, stderr: /^Nothing is recorded in \S+ yet\. [^\n]+\n$/ };

t.test("a command's compiled code is written once, and no other word names a file", async (t) => {
  const { cli, folder, cache } = install(t);
  t.match(await cli("list"), LISTED);
  const { ino } = statSync(cache);
  t.match(await cli("list"), LISTED);
  t.equal(statSync(cache).ino, ino);
  t.match(await cli("../misspelt"), { code: 2 });
  t.same(readdirSync(folder), ["commands.cjs", "commands.list.cache", "commands.other.cache"]);
});

t.test("the code that runs is the bundle's, even after an edit that keeps its length", async (t) => {
  const { cli, bundle } = install(t);
  // The bundler breaks long strings over lines.
  const source = readFileSync(bundle, "utf8").replaceAll("\\\n", "");
  writeFileSync(bundle, source);
  await cli("list");
  writeFileSync(bundle, source.replace("Nothing is recorded in", "NOTHING is recorded in"));
  t.match(await cli("list"), { stderr: /^NOTHING/ });
});

t.test("a cache that is cut short is made anew", async (t) => {
  const { cli, cache } = install(t);
  await cli("list");
  truncateSync(cache, 5000);
  t.match(await cli("list"), LISTED);
  t.ok(statSync(cache).size > 5000);
});

t.test("so is one that is damaged in the middle", async (t) => {
  const { cli, cache } = install(t);
  await cli("list");
  const damaged = readFileSync(cache).fill(0, 50_000, 150_000);
  writeFileSync(cache, damaged);
  t.match(await cli("list"), LISTED);
  t.notOk(readFileSync(cache).equals(damaged));
});

t.test("one that can be neither read nor written changes nothing", async (t) => {
  const { cli, cache, folder } = install(t);
  mkdirSync(cache);
  t.match(await cli("list"), LISTED);
  t.same(readdirSync(folder), ["commands.cjs", "commands.list.cache"]);
});
