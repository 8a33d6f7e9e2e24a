// A morning's work in a real repository, as the views tell it: prompts, edits, checks, commits and an install.
import type { Home } from "./home.ts";
import { Project } from "./project.ts";

const TOTAL = `import { taxOn } from "./tax.js";

export function totalOf(items) {
  const net = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return Math.floor((net + taxOn(net)) * 100) / 100;
}
`;
const TEST = `grep -q Math.round src/total.js && echo "# pass 12" && exit
echo "not ok 7 - totals round half up"; echo "  expected 10.01, got 10"; echo "# fail 1"; exit 1
`;

export const FIRST_PROMPT = "Totals are a cent off on some carts. Find out why, fix it and commit.";

/** `home` is a `recordingHome`. The calls change five files, and one of the two commits follows a failed test. */
export async function workInShop(home: Home, root?: string) {
  const project = new Project(home, root);
  project.write({
    "src/total.js": TOTAL,
    "src/tax.js": "export const RATE = 0.19;\nexport const taxOn = (net) => net * RATE;\n",
    "src/legacy.js": "export {};\n",
    "docs/tax.md": "# Tax\n",
    "run-tests.sh": TEST,
    ".gitignore": "*.log\n",
  });
  project.sh("chmod +x run-tests.sh && git init -q && git add -A && git commit -qm First");

  const session = await project.session(FIRST_PROMPT);
  await session.bash("cd src && cat tax.js total.js");
  await session.bash("./run-tests.sh");
  await session.bash("sed -i 's/0.19/0.2/' src/tax.js && git commit -qam 'Use the new tax rate'");
  await session.write("src/total.js", TOTAL.replace("Math.floor", "Math.round"));
  await session.bash("./run-tests.sh");
  await session.bash("git commit -qam 'Round totals half up'");
  await session.stop("Totals were cut off with Math.floor. They now round half up, and all 12 tests pass.");

  await session.prompt("Add a formatter for prices, and clear out what we no longer use.");
  // Only reported: nothing is installed.
  await (await session.begin("Bash", { command: "npm install --save-exact currency.js@2.0.4" }))();
  await session.write(
    "src/format.js",
    'import currency from "currency.js";\n\nexport const format = (n) => currency(n).format();\n',
  );
  await session.write("notes.log", "ignored\n");
  await session.bash("echo draft > draft.txt");
  await session.bash("rm src/legacy.js draft.txt && git mv docs/tax.md docs/pricing.md");
  await session.bash("./run-tests.sh | tail -3");
  await session.stop("Added src/format.js, and removed src/legacy.js. Nothing is committed yet.");
  await session.end();
  return { project, session };
}
