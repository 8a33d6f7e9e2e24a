import { join } from "node:path";
import t from "tap";
import { ConfigFile } from "../agents/config-file.ts";

const CASES = [
  ["", "[checkpoints]\ninterval_seconds = 5\n"],
  ["# mine", "# mine\n[checkpoints]\ninterval_seconds = 5\n"],
  ["\uFEFF[details]\r\n", "\uFEFF[details]\r\n\r\n[checkpoints]\r\ninterval_seconds = 5\r\n"],
  ["[checkpoints] # mine\r\n[details]\r\n", "[checkpoints] # mine\r\ninterval_seconds = 5\r\n[details]\r\n"],
  [
    "[checkpoints]\n# interval_seconds = 1\ninterval_seconds=2 # mine",
    "[checkpoints]\n# interval_seconds = 1\ninterval_seconds=5 # mine",
  ],
  ["checkpoints = { interval_seconds = 2 }", "checkpoints = { interval_seconds = 5 }"],
  ['checkpoints.folder = "/a"\n', 'checkpoints.interval_seconds = 5\ncheckpoints.folder = "/a"\n'],
];

function edited(t, text) {
  const file = new ConfigFile(join(t.testdir({ "config.toml": text }), "config.toml"));
  file.set("checkpoints", "interval_seconds", 5);
  return file.text;
}

t.test("a setting is changed however the file spells it, and the rest stays", async (t) => {
  for (const [before, after] of CASES) t.equal(edited(t, before), after);
});

t.test("what can't be changed safely is left to the user", async (t) => {
  t.throws(() => edited(t, 'checkpoints = { folder = "/a" }'), /Set interval_seconds = 5 under \[checkpoints\]/);
  t.throws(() => edited(t, "[checkpoints"), /line 1/);
});
