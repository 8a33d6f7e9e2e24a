// The small repository that the demo's agent works in.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { isOnPath } from "../../common/path-search.ts";

const FILES = {
  "total.js": `exports.total = (prices) => {
  const sum = prices.reduce((a, b) => a + b, 0);
  return sum;
};
`,
  "test.js": `const got = require("./total.js").total([0.1, 0.2]);
console.log(got === 0.3 ? "1 passed" : \`1 failed: 0.1 + 0.2 gave \${got}\`);
process.exitCode = got === 0.3 ? 0 : 1;
`,
  "package.json": '{ "type": "commonjs" }\n',
};

/** None of the user's own settings, which could sign a commit or run a hook. */
const ENVIRONMENT = {
  PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "You",
  GIT_AUTHOR_EMAIL: "you@example.com",
  GIT_COMMITTER_NAME: "You",
  GIT_COMMITTER_EMAIL: "you@example.com",
};

export class Shop {
  readonly root: string;

  constructor(root: string) {
    if (!isOnPath("git")) throw new Error("The demo needs git, which is not on the PATH.");
    this.root = root;
    mkdirSync(root);
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
    const { exitCode, output } = this.run("git init -q -b main && git add -A && git commit -qm 'Add totals'");
    if (exitCode !== 0) throw new Error(`The demo could not make its repository. ${output.trim()}`);
  }

  run(command: string): { exitCode: number; output: string } {
    const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], { cwd: this.root, env: ENVIRONMENT });
    return { exitCode: status ?? 1, output: stdout.toString() + stderr.toString() };
  }

  replace(name: string, before: string, after: string): void {
    const file = join(this.root, name);
    writeFileSync(file, readFileSync(file, "utf8").replace(before, after));
  }
}
