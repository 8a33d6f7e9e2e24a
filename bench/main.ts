// `npm run bench -- [--large] [--against DIR] [SUITE...]`. Each suite prints its measures, as ratios to a baseline of the same run.

import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { builtFile } from "../common/package.ts";
import { Bench } from "./harness.ts";

export type Suite = (bench: Bench) => Promise<void>;

const SUITES = builtFile("bench/suites");
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { large: { type: "boolean" }, against: { type: "string" } },
});
const known = readdirSync(SUITES).flatMap((file) => (file.endsWith(".js") ? file.slice(0, -3) : []));
const unknown = positionals.filter((name) => !known.includes(name));
if (unknown.length > 0) throw new Error(`There is no suite ${unknown.join(", ")}. There are: ${known.join(", ")}.`);

// A reader that has gone, such as `head`, must not end a suite before it has stopped its daemons.
process.stdout.on("error", () => {});
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of positionals.length > 0 ? positionals : known) {
  console.log(`\n## ${name}`);
  const { default: suite }: { default: Suite } = await import(`${SUITES}/${name}.js`);
  const bench = new Bench(values.large ?? false, values.against && resolve(values.against));
  await suite(bench).finally(() => bench.cleanUp());
}
