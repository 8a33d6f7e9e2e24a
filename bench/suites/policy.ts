import { randomUUID } from "node:crypto";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Plugin } from "esbuild";
import { PACKAGE_ROOT } from "../../common/package.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { buildBundles } from "../../scripts/build-programs.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, hookPayload, newCallId, ordinaryCommand } from "../inputs.ts";
import { PAUSE_MS, report, timingOf } from "../measure.ts";

type Call = Record<"start" | "ending", JsonObject>;
/** A daemon, with a session in a repository of its own. */
interface Subject {
  home: BenchHome;
  session: string;
  cwd: string;
}

const ROUNDS = 50;
/** Two daemons of one build can differ by a few percent, so each build has several. */
const DAEMONS = 3;
const source = CONTENTS["source code"];

/** Prose with a link and a command in each paragraph. */
function page(length: number): string {
  let text = "";
  while (text.length < length) {
    const link = `https://docs.example.org/guide/${randomUUID().slice(0, 8)}`;
    text += `The cache is rebuilt whenever its settings change, as ${link} explains. To check that, run \`${ordinaryCommand()}\`.\n\n`;
  }
  return text;
}

function eventsOf(tool_name: string, tool_input: JsonObject, tool_response: JsonObject): Call {
  const call = { tool_name, tool_input, tool_use_id: newCallId() };
  return {
    start: { ...call, hook_event_name: "PreToolUse" },
    ending: { ...call, hook_event_name: "PostToolUse", tool_response },
  };
}

const CALLS: Record<string, () => Call> = {
  "a command that prints 1 KB": () =>
    eventsOf("Bash", { command: ordinaryCommand(), description: source(300) }, { stdout: source(1024) }),
  "an Edit of 1 KB": () =>
    eventsOf("Edit", { file_path: `src/${randomUUID().slice(0, 8)}.ts`, new_string: source(1024) }, {}),
  "a Read of 20 KB": () => eventsOf("Read", { file_path: "src/a.ts" }, { file: { content: source(20_000) } }),
};

/** An event that is not classified is not judged either. */
const WITHOUT_GATE: Plugin = {
  name: "without-gate",
  setup(build) {
    const contents = "export const classify = (_, { prepared }) => prepared;";
    let isReplaced = false;
    build.onLoad({ filter: /daemon\/gate\/classify\.ts$/ }, () => {
      isReplaced = true;
      return { contents };
    });
    build.onEnd(() => (isReplaced ? undefined : { errors: [{ text: "The gate was not left out." }] }));
  },
};

async function copyOfPackage(bench: Bench, plugins: Plugin[]): Promise<string> {
  const root = bench.folder();
  for (const name of ["package.json", "dist"]) cpSync(join(PACKAGE_ROOT, name), join(root, name), { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(root, "node_modules"));
  await buildBundles(join(root, "dist", "bundles"), plugins);
  return root;
}

async function subjectWith(bench: Bench, plugins: Plugin[]): Promise<Subject> {
  const [home, cwd] = [await bench.home(await copyOfPackage(bench, plugins)).setUp(), bench.repository()];
  return { home, cwd, session: home.beginSession(cwd) };
}

async function timeHook({ home, session, cwd }: Subject, event: JsonObject): Promise<number> {
  await sleep(PAUSE_MS);
  return (await home.hook(Buffer.from(JSON.stringify(hookPayload("", session, { cwd, ...event }))))).ms;
}

/** The gate can't be switched off, so this compares fresh daemons with those of a build that lacks it. */
export default async function policySuite(bench: Bench): Promise<void> {
  const pairs: [whole: Subject, gateless: Subject][] = [];
  while (pairs.length < DAEMONS) pairs.push([await subjectWith(bench, []), await subjectWith(bench, [WITHOUT_GATE])]);
  const fetched = eventsOf("WebFetch", { url: "https://docs.example.org" }, { result: page(20_000) });
  for (const subject of pairs.flat()) await timeHook(subject, fetched.ending);

  for (const [name, callOf] of Object.entries(CALLS)) {
    const ratios: Record<keyof Call, number[]> = { start: [], ending: [] };
    for (let round = 0; round < ROUNDS; round += 1) {
      const call = callOf();
      for (const part of ["start", "ending"] as const)
        for (const [whole, gateless] of pairs)
          ratios[part].push((await timeHook(whole, call[part])) / (await timeHook(gateless, call[part])));
    }
    for (const [part, samples] of Object.entries(ratios))
      report(`Judging adds to ${name}: its ${part}`, (timingOf(samples).median - 1) * 100, "%", { atMost: 10 });
  }
}
