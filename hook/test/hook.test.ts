import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { encodeFrame } from "../../emitter-sdk/frames.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { FORMS, listen, notesIn, run, scratchPaths } from "./support.ts";

const CONTENT = "what the agent typed";
const eventWith = (fields = {}) =>
  JSON.stringify({
    session_id: "s1",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: CONTENT },
    ...fields,
    tool_use_id: "toolu_1",
  });
const reply =
  (kind, payload = "") =>
  ({ id }, socket) =>
    socket.write(encodeFrame({ kind, id, payload: Buffer.from(payload) }));
const REFUSAL = JSON.stringify({ reason: "storage", message: "The disk is full.\nMake room." });

const FAILURES = [
  { title: "a refusal", cause: "storage", onFrame: reply("refused", REFUSAL) },
  {
    title: "a refused connection",
    cause: "storage",
    onFrame: (_, socket) => reply("refused", REFUSAL)({ id: "" }, socket),
  },
  { title: "a daemon that hangs up", cause: "disconnected", onFrame: (_, socket) => socket.destroy() },
  { title: "a hung daemon", cause: "timeout", onFrame: () => {} },
  {
    title: "an answer that is no frame",
    cause: "bad-reply",
    onFrame: (_, socket) => socket.write("HTTP/1.1 400 Bad Request"),
  },
  { title: "a refusal that is no JSON", cause: "bad-reply", onFrame: reply("refused", "{") },
  { title: "a stopped daemon", cause: "unreachable", onFrame: undefined },
];

t.jobs = 2;
for (const { name, command, skip } of FORMS) {
  const hook = (paths, input, ...flags) => run([...command, "--home", paths.home, ...flags], input);

  t.test(`the ${name} hook`, { skip }, async (t) => {
    t.jobs = 2;
    t.test("sends any bytes unchanged, under a fresh id, and is silent", async (t) => {
      const paths = scratchPaths(t);
      const frames = await listen(t, paths.emitSocket, reply("done"));
      const inputs = [Buffer.from(eventWith()), Buffer.alloc(0), Buffer.alloc(5_000_000, "00ffedA080", "hex")];
      for (const input of inputs) {
        t.same(await hook(paths, input), { code: 0, stdout: "", stderr: "" });
        t.ok(frames.at(-1).payload.equals(input));
        t.match(frames.at(-1), { kind: "claude-code", id: /^[0-9a-f]{8}-[0-9a-f-]{27}$/ });
      }
      t.equal(new Set(frames.map(({ id }) => id)).size, inputs.length);
      t.same(notesIn(paths), []);
    });

    t.test("waits for an event that comes in halves", async (t) => {
      const paths = scratchPaths(t);
      const frames = await listen(t, paths.emitSocket, reply("done"));
      const event = eventWith();
      const slowly = async (stdin) => {
        stdin.write(event.slice(0, 20));
        await sleep(300);
        stdin.end(event.slice(20));
      };
      t.equal((await hook(paths, slowly)).code, 0);
      t.equal(frames[0].payload.toString(), event);
    });

    t.test("passes on a long answer whole, and finds its home in the environment", async (t) => {
      const paths = scratchPaths(t);
      const answer = JSON.stringify({ additionalContext: "é🚀".repeat(200_000) });
      await listen(t, paths.emitSocket, reply("done", answer));
      const { code, stdout } = await run(command, eventWith(), { RECEIPTS_HOME: paths.home });
      t.equal(code, 0);
      t.ok(stdout === answer);
    });

    for (const { title, cause, onFrame } of FAILURES) {
      t.test(`makes a gap note and one line of ${title}`, async (t) => {
        const paths = scratchPaths(t);
        const frames = onFrame ? await listen(t, paths.emitSocket, onFrame) : [];
        const { code, stdout, stderr } = await hook(paths, eventWith());
        t.equal(code, 1);
        t.match(stderr, /^receipts: [^\n]+\n$/);
        t.same(JSON.parse(stdout), { systemMessage: stderr.trim() });
        const [note] = notesIn(paths);
        const names = { channel: "claude-code", session: "s1", event: "PreToolUse", tool: "Bash", calls: ["toolu_1"] };
        t.same(note, { ...names, cause, id: frames[0]?.id ?? note.id, time: new Date(note.time).toISOString() });
        t.notMatch(stderr, CONTENT);
        t.equal(statSync(paths.gaps).mode & 0o777, 0o700);
        t.equal(statSync(join(paths.gaps, `${note.id}.json`)).mode & 0o777, 0o600);
      });
    }

    t.test("outlasts a suspension that is longer than its time limit", async (t) => {
      const paths = scratchPaths(t);
      let child;
      await listen(t, paths.emitSocket, async (frame, socket) => {
        await sleep(50);
        child.kill("SIGSTOP");
        await sleep(LIMITS.hookTimeoutMs + 200);
        child.kill("SIGCONT");
        await sleep(300);
        reply("done")(frame, socket);
      });
      const write = (stdin, hookProcess) => ((child = hookProcess), stdin.end(eventWith()));
      t.same(await hook(paths, write), { code: 0, stdout: "", stderr: "" });
    });

    t.test("dates a note by the start of its event, and with --enforce blocks the call", async (t) => {
      const paths = scratchPaths(t);
      let arrived;
      await listen(
        t,
        paths.emitSocket,
        (_, socket) => ((arrived = Date.now()), setTimeout(() => socket.destroy(), 100)),
      );
      t.match(await hook(paths, eventWith(), "--enforce"), { code: 2, stdout: /^$/, stderr: /is blocked/ });
      t.ok(Date.parse(notesIn(paths)[0].time) <= arrived);
    });

    t.test("says why the daemon did not start", async (t) => {
      const paths = scratchPaths(t);
      mkdirSync(paths.bin);
      writeFileSync(paths.launcher, '#!/bin/sh\necho "receipts: Failed at $*." >&2\n', { mode: 0o700 });
      t.match(await hook(paths, eventWith(), "--start"), { code: 1, stderr: /sock\. Failed at daemon start\.\n$/ });
      t.match((await hook(paths, eventWith(), "--restart")).stderr, "Failed at daemon start --unless-stopped.");
      const compacted = await hook(paths, eventWith({ hook_event_name: "SessionStart", source: "compact" }), "--start");
      t.match(compacted.stderr, "Failed at daemon start --unless-stopped.", "that is no new session");
    });

    t.test("gives up on a daemon that reads nothing", async (t) => {
      const paths = scratchPaths(t);
      const server = createServer({ pauseOnConnect: true }, (socket) => t.teardown(() => void socket.destroy()));
      await once(server.listen(paths.emitSocket).unref(), "listening");
      t.equal((await hook(paths, eventWith({ tool_response: "x".repeat(900_000) }))).code, 1);
      t.match(notesIn(paths), [{ cause: "timeout" }]);
    });

    t.test("names the call of an event that is past the limit", async (t) => {
      const paths = scratchPaths(t);
      t.equal((await hook(paths, eventWith({ tool_response: "x".repeat(LIMITS.eventBytes) }))).code, 1);
      t.match(notesIn(paths), [{ cause: "too-large", session: "s1", calls: ["toolu_1"] }]);
    });

    t.test("names the calls of a batch and of a notification", async (t) => {
      const prompt = "<task-notification>\n<tool-use-id>a</tool-use-id>\n<tool-use-id>quoted</tool-use-id>";
      for (const [event, calls] of [
        [{ tool_calls: [{ tool_use_id: "a", tool_input: { tool_use_id: "no" } }, { tool_use_id: "é" }] }, ["a", "é"]],
        [{ prompt }, ["a"]],
        [{ prompt: `typed ${prompt}` }, []],
      ]) {
        const paths = scratchPaths(t);
        await hook(paths, JSON.stringify(event));
        t.same(notesIn(paths)[0].calls, calls);
      }
    });

    t.test("exits 1 on a wrong argument, an unusable home and at the end of a session", async (t) => {
      const paths = scratchPaths(t);
      t.match(await hook(paths, eventWith(), "--what"), { code: 1, stderr: /Usage/ });
      writeFileSync(paths.config, "");
      t.match(await hook({ home: paths.config }, "{"), { code: 1, stderr: /could not be noted/ });
      t.match(await hook({ home: join(paths.home, "x".repeat(110)) }, "{}"), { code: 1, stderr: /too long/ });
      t.has(await hook(paths, eventWith({ hook_event_name: "SessionEnd" })), { code: 1, stdout: "" });
    });

    t.test("does not hang when stdin is closed", async (t) => {
      const words = ["/bin/sh", "-c", 'exec "$@" <&-', "sh", ...command, "--home", scratchPaths(t).home];
      t.equal((await run(words, "")).code, 1);
    });

    t.test("does not wait for reconcile, nor fail without it", async (t) => {
      const paths = scratchPaths(t);
      await listen(t, paths.emitSocket, reply("done"));
      t.same(await hook(paths, eventWith(), "--reconcile"), { code: 0, stdout: "", stderr: "" });

      const [gate, said] = [join(paths.home, "gate"), join(paths.home, "said")];
      writeFileSync(gate, "");
      mkdirSync(paths.bin);
      const script = `#!/bin/sh\necho "$@" >${said}\nwhile [ -e ${gate} ]; do /bin/sleep 0.1; done\n`;
      writeFileSync(paths.launcher, script, { mode: 0o700 });
      t.equal((await hook(paths, eventWith({ transcript_path: "/t.jsonl" }), "--reconcile")).code, 0);
      while (!existsSync(said) || statSync(said).size === 0) await sleep(10);
      t.equal(readFileSync(said, "utf8"), "reconcile --quiet --transcript /t.jsonl\n");
    });
  });
}
