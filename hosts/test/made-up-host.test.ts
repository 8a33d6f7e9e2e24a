// Builds a copy of the project with one more folder in hosts/ and one more row in its table, and nothing else changed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Connection } from "../../emitter-sdk/connection.ts";
import { Home, jsonLines, run } from "../../test-support/home.ts";
import { ROOT } from "../../test-support/shared.ts";

/** It has no call ids, can't ask, and shares no word with any real agent. */
const ADAPTER = `
const events = { hello: { role: "prompt" }, will: { role: "start" }, did: { role: "end" }, bye: { role: "session-end" } };
const describe = (tool, input) => ({
  actions: tool === "sh" ? [{ kind: "shell", command: input.line }] : input.files.map((path) => ({ kind: "write", path, effect: "edit" })),
});
export const host = {
  id: "robot", name: "Robot", events, describe, canAsk: false, protectedPaths: [/\\/robot\\.ini$/],
  adapt: ({ what, chat, uses, input, ok, said }) => [{
    ...events[what], channel: "robot", name: what, sessionId: chat, cwd: "/home/dev/shop", prompt: said,
    status: what === "will" ? "pending" : ok === false ? "failure" : "success",
    ...(uses && { tool: uses, input, awaitsVerdict: true, ...describe(uses, input) }),
  }],
  reply: ({ verdict }) => ({ halt: verdict.decision, because: verdict.reason }),
};`;

const HOOK = `
import { type AgentHook, silentExit, usualNames } from "../agent-hook.ts";
export const ROBOT: AgentHook = {
  id: "robot", title: "Robot", nestedMembers: [], namesIn: usualNames, isSenderOf: () => false, exitFor: silentExit,
};`;

/** The bundles are built anew, and other tests are writing caches beside them. */
const LEFT_OUT = /\/(test|dist\/bundles)$/;
const home = new Home(t);
const copy = join(home.folder, "package");
for (const name of readdirSync(ROOT).filter((name) => !/^(\.|node_modules$|site$)/.test(name))) {
  cpSync(join(ROOT, name), join(copy, name), { recursive: true, filter: (path) => !LEFT_OUT.test(path) });
}
symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
mkdirSync(join(copy, "hosts/robot"));
writeFileSync(join(copy, "hosts/robot/adapter.ts"), ADAPTER);
writeFileSync(join(copy, "hosts/robot/hook.ts"), HOOK);
const table = readFileSync(join(ROOT, "hosts/agents.ts"), "utf8").replace("AgentHook[] = [", "$&ROBOT, ");
writeFileSync(join(copy, "hosts/agents.ts"), `import { ROBOT } from "./robot/hook.ts";\n${table}`);
// Not the native hook, whose compiler would leave its servers running.
const build = 'import("./scripts/build-programs.ts").then((script) => script.buildPrograms())';
execFileSync(process.execPath, ["--import=tsx", "-e", build], { cwd: copy });

const program = join(copy, "dist/cli/main.js");
const cli = async (...words: string[]) => (await run([process.execPath, program, ...words], { env: home.env })).stdout;

t.test("a made-up agent is recorded, enforced, closed and shown", async (t) => {
  home.daemon = spawn(process.execPath, [program, "daemon", "run"], { env: home.env });
  await once(home.daemon.stderr!, "data");
  home.configure('[policy]\nmode = "enforce"\n');
  const connection = await Connection.open(home.paths.emitSocket);
  const send = async (what: string, more = {}) =>
    JSON.parse(
      (await connection.request("robot", JSON.stringify({ what, chat: "chat-1", ...more }))).toString() || "null",
    );
  const sh = (line: string) => ({ uses: "sh", input: { line } });
  const patch = { uses: "patch", input: { files: ["cart.ts", "tax.ts"] } };

  await send("hello", { said: "Fix the cart" });
  for (const call of [sh("make"), patch, sh("curl https://api.example.com"), sh("sleep 9")])
    t.equal(await send("will", call), null);
  await send("did", patch);
  await send("did", { ...sh("make"), ok: false });
  await send("did", { ...sh("curl https://api.example.com"), padding: " ".repeat(2_000_000) });
  t.match(await send("will", sh("git push --force origin topic")), {
    halt: "deny",
    because: /force-push.*receipts approve/,
  });
  t.match(await send("will", { uses: "patch", input: { files: ["a", "/home/dev/robot.ini"] } }), {
    because: /self-protection/,
  });
  await send("bye");
  await connection.close();

  const listed = jsonLines(await cli("list", "--json", "--channel", "robot"));
  t.match(listed, [
    { role: "prompt", agent: "robot" },
    { tool_name: "sh", status: "failure", turn: listed[0].sequence },
    { tool_name: "patch", status: "success", kinds: ["write"] },
    { status: "success", egress: ["network"], hosts: ["api.example.com"] },
    { ending: "unobserved" },
    { cause: "denied", egress: ["push", "push-force"] },
    { cause: "denied" },
    { role: "session-end" },
  ]);
  t.match(await cli("list"), /failure +sh +make\n.*success +patch +cart\.ts, tax\.ts\n/);
  const report = await cli("report");
  for (const shown of ["6 calls", "/home/dev/shop/cart.ts", "api.example.com", "force-push"]) t.match(report, shown);
  t.match(JSON.parse(await cli("replay", "--json")), { judged: 6, interrupted: 2 });
  t.match(JSON.parse(await cli("verify", "--full", "--json")), { valid: true });
});
