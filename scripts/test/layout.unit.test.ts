// The rules of ARCHITECTURE.md that the linter can't hold. It holds the order of the top folders.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { HOSTS } from "../../hosts/index.ts";
import { ROOT } from "../../test-support/shared.ts";

const FOLDERS = "receipt emitter-sdk common hook store daemon features setup mcp-proxy dashboard cli".split(" ");

const sources = FOLDERS.flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name) && !name.split("/").includes("test"))
    .map((name) => ({ path: join(folder, name), text: readFileSync(join(ROOT, folder, name), "utf8") })),
);

/** Types leave no trace in the program, so only what it runs is followed. */
const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/\b(?:import|export)( type)?\b[^;"]*?(?:from |\()"(\.[^"]+)"/g)].map(([, type, target]) => ({
    from: path,
    to: join(dirname(path), target!),
    isRun: type === undefined,
  })),
);

/** The dashboard is one part. Each folder inside the others is a part of its own. */
const folderOf = (path: string) =>
  dirname(path)
    .split("/", path.startsWith("dashboard/") ? 1 : 2)
    .join("/");

t.test("an agent's events, payload and tools are named only in hosts/", async (t) => {
  const events = HOSTS.flatMap((host) => Object.keys(host.events)).filter((name) => /^[A-Z][a-z]+[A-Z]/.test(name));
  const members = "hook_event_name tool_use_id tool_input tool_response transcript_path CLAUDE_[A-Z_]+";
  const tools = "Bash WebFetch WebSearch MultiEdit NotebookEdit apply_patch run_shell_command";
  const words = new RegExp(
    `\\b(?:${[...events, ...members.split(" ")].join("|")})\\b|"(?:${tools.replaceAll(" ", "|")})"`,
  );
  t.match("PreToolUse", words);
  t.same(
    sources.flatMap(({ path, text }) => words.exec(text)?.map((word) => `${path}: ${word}`) ?? []),
    [],
  );
});

t.test("nothing outside hosts/ imports from one agent's folder", async (t) => {
  const folders = HOSTS.map(({ id }) => `hosts/${id}`);
  t.same(
    imports.filter(({ to }) => folders.includes(folderOf(to))),
    [],
  );
});

t.test("a feature imports another only by its index", async (t) => {
  const between = imports.filter(
    ({ from, to }) => from.startsWith("features/") && to.startsWith("features/") && folderOf(from) !== folderOf(to),
  );
  t.ok(between.length > 0);
  t.same(
    between.filter(({ to }) => to !== `${folderOf(to)}/index.ts`),
    [],
  );
});

t.test("no folders import each other in a circle", async (t) => {
  const steps = imports.filter(({ from, to, isRun }) => isRun && folderOf(from) !== folderOf(to));
  function reachedFrom(folder: string, reached = new Set<string>()): Set<string> {
    if (reached.has(folder)) return reached;
    reached.add(folder);
    for (const { from, to } of steps) if (folderOf(from) === folder) reachedFrom(folderOf(to), reached);
    return reached;
  }
  const folders = new Set(steps.map(({ to }) => folderOf(to)));
  const reach = new Map([...folders].map((folder) => [folder, reachedFrom(folder)]));
  t.same(
    steps.filter(({ from, to }) => reach.get(folderOf(to))?.has(folderOf(from))).map(({ from, to }) => `${from} ${to}`),
    [],
  );
});
